package dev.shortlist.source;

import static java.util.stream.Collectors.joining;

import dev.shortlist.spark.Scan;
import dev.shortlist.spark.Split;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The part of a source that is read, scored and retried as a unit.
 *
 * @param identity a fingerprint that stays the same while the piece holds the same rows; null if the source cannot provide one
 */
public record Piece(String label, @Nullable String identity) implements Serializable {
    /** Reads one partition of a table that Spark has no reader for. */
    public interface Reader extends Scan.Reader {
        Piece piece();
    }

    /** Labels and identifies the partition that a Spark task reads. With neither a Shortlist reader nor known files, it gets a number and no identity. */
    public static Piece of(Split split) {
        if (split.reader() instanceof Reader reader) {
            return reader.piece();
        }
        return split.files().isEmpty()
                ? numbered(split)
                : new Piece(
                        split.files().stream()
                                .map(file -> file.label()
                                        + (file.length() == file.fileSize() ? "" : " from byte " + file.start()))
                                .collect(joining(", ")),
                        split.files().toString());
    }

    public static Piece numbered(Split split) {
        return new Piece("partition " + (split.index() + 1), null);
    }

    /** The cause of a failure that only opening the source again can fix. */
    public static final class StaleSnapshot extends Exception {}

    /** Describes the partitions of a job that reads a source, and how to schedule and retry them. It is serialized to the executors. */
    public interface Inspector extends Serializable {
        Piece describe(Split split);

        /** Whether reading the partition again may succeed. */
        default boolean isTransient(Throwable failure) {
            return false;
        }

        /** The most partitions that may be read at once. */
        default int concurrency() {
            return Integer.MAX_VALUE;
        }

        /** Estimates the source's row count, for showing progress within a partition. Returns 0 if the count is unknown. */
        default long expectedRows() {
            return 0;
        }

        /** Throws unless this machine can reach the source. */
        default void requireReachable() {}
    }
}
