package dev.shortlist.run.score;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.run.store.RejectReason;
import dev.shortlist.run.store.Runs;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.StoredRows;
import java.io.Serializable;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The result of scoring one piece (a partition of the source). The driver holds one result for each piece, so large
 * data belongs in {@link Observations}.
 *
 * @param keyRange the first and last key, if the keys are whole numbers that only rise; else null
 */
public record PieceResult(
        @JsonProperty("label") String label,
        @JsonProperty("read") long read,
        @JsonProperty("erased") long erased,
        @JsonProperty("scores") StagedScores scores,
        @JsonProperty("rejects") Rejects rejects,
        @JsonProperty("key_range") long @Nullable [] keyRange,
        @JsonProperty("seconds") double seconds,
        @JsonProperty("attempts") int attempts)
        implements Serializable {

    /** The scored rows, in a file that waits to be ranked. */
    public record StagedScores(
            @JsonProperty("file") String file,
            @JsonProperty("bytes") long bytes,
            @JsonProperty("count") long count,
            @JsonProperty("lowest") double lowest,
            @JsonProperty("highest") double highest)
            implements Serializable {}

    /** @param files the files of rejected rows; empty if no row was rejected */
    public record Rejects(
            @JsonProperty("files") List<StoredRows.Part> files,
            @JsonProperty("reasons") List<RejectReason> reasons) implements Serializable {}

    /** Copies this partition's score and reject files to another run's folder, so that the new run does not depend on the old run. */
    PieceResult copy(Folder folder, long from, String directory) {
        UnaryOperator<String> copy = file -> {
            String target = directory + file.substring(Runs.directory(from).length());
            folder.write(target, out -> folder.copy(file, out));
            return target;
        };
        return new PieceResult(
                label,
                read,
                erased,
                new StagedScores(copy.apply(scores.file), scores.bytes, scores.count, scores.lowest, scores.highest),
                new Rejects(
                        rejects.files.stream()
                                .map(part -> new StoredRows.Part(copy.apply(part.file()), part.rows()))
                                .toList(),
                        rejects.reasons),
                keyRange,
                0,
                0);
    }
}
