package dev.shortlist.run;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.drift.Histogram;
import dev.shortlist.ranking.Sample;
import dev.shortlist.rows.StoredRows;
import dev.shortlist.workspace.Folder;
import java.io.InputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What scoring one piece left behind. It is stored once the piece's files are whole, which is how a resumed run knows
 * that the piece is done.
 *
 * @param keyRange the first and last key, if the keys are whole numbers that only rise; else null
 * @param unknown by input, a text that the model does not mention
 * @param known the inputs that held a text which it does mention
 *
 */
record PieceResult(
        @JsonProperty("label") String label,
        @JsonProperty("staged") String staged,
        @JsonProperty("bytes") long bytes,
        @JsonProperty("rejects") StoredRows.@Nullable Part rejects,
        @JsonProperty("read") long read,
        @JsonProperty("scored") long scored,
        @JsonProperty("reasons") List<RejectReason> reasons,
        @JsonProperty("sample") Sample sample,
        @JsonProperty("lowest") double lowest,
        @JsonProperty("highest") double highest,
        @JsonProperty("key_range") long @Nullable [] keyRange,
        @JsonProperty("unknown") Map<String, String> unknown,
        @JsonProperty("known") List<String> known,
        @JsonProperty("inputs") Map<String, Histogram> inputs,
        @JsonProperty("seconds") double seconds,
        @JsonProperty("attempts") int attempts)
        implements Serializable {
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
                copy.apply(staged),
                bytes,
                rejects == null ? null : new StoredRows.Part(copy.apply(rejects.file()), rejects.rows()),
                read,
                scored,
                reasons,
                sample,
                lowest,
                highest,
                keyRange,
                unknown,
                known,
                inputs,
                0,
                0);
    }
}
