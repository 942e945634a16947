package dev.shortlist.run.score;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.shortlist.drift.Histogram;
import dev.shortlist.run.rank.RankSample;
import dev.shortlist.run.store.RejectReason;
import dev.shortlist.run.store.Runs;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.StoredRows;
import java.io.InputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What scoring one piece left behind. It is stored once the piece's files are whole, which is how a resumed run knows
 * that the piece is done.
 */
public record PieceResult(
        @JsonProperty("label") String label,
        @JsonProperty("read") long read,
        @JsonProperty("erased") long erased,
        @JsonProperty("scores") StagedScores scores,
        @JsonProperty("rejects") Rejects rejects,
        @JsonProperty("observed") Observed observed,
        @JsonProperty("seconds") double seconds,
        @JsonProperty("attempts") int attempts)
        implements Serializable {

    /** The scored rows, in a file that waits to be ranked. */
    public record StagedScores(
            @JsonProperty("file") String file,
            @JsonProperty("bytes") long bytes,
            @JsonProperty("count") long count,
            @JsonProperty("sample") RankSample sample,
            @JsonProperty("lowest") double lowest,
            @JsonProperty("highest") double highest)
            implements Serializable {}

    /** @param files none if there are no rejects */
    public record Rejects(
            @JsonProperty("files") List<StoredRows.Part> files,
            @JsonProperty("reasons") List<RejectReason> reasons) implements Serializable {}

    /**
     * What was noticed of the source's values.
     *
     * @param keyRange the first and last key, if the keys are whole numbers that only rise; else null
     * @param unknown by input, a text that the model does not mention
     * @param known the inputs that held a text which it does mention
     */
    public record Observed(
            @JsonProperty("key_range") long @Nullable [] keyRange,
            @JsonProperty("unknown") Map<String, String> unknown,
            @JsonProperty("known") List<String> known,
            @JsonProperty("inputs") Map<String, Histogram> inputs,

            @JsonProperty("sample") @JsonSetter(nulls = Nulls.AS_EMPTY)
            List<InputSample.Customer> sample)
            implements Serializable {
        /** Of rows that were not read again. */
        public static Observed earlier(List<String> known) {
            return new Observed(null, Map.of(), known, Map.of(), List.of());
        }
    }

    /** Copies its files from one run to another, which then needs nothing of the first. */
    PieceResult copy(Folder folder, long from, String directory) {
        UnaryOperator<String> copy = file -> {
            String target = directory + file.substring(Runs.directory(from).length());
            folder.write(target, out -> {
                try (InputStream in = folder.open(file)) {
                    in.transferTo(out);
                }
            });
            return target;
        };
        return new PieceResult(
                label,
                read,
                erased,
                new StagedScores(
                        copy.apply(scores.file),
                        scores.bytes,
                        scores.count,
                        scores.sample,
                        scores.lowest,
                        scores.highest),
                new Rejects(
                        rejects.files.stream()
                                .map(part -> new StoredRows.Part(copy.apply(part.file()), part.rows()))
                                .toList(),
                        rejects.reasons),
                observed,
                0,
                0);
    }
}
