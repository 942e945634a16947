package dev.shortlist.source;

import java.io.Serializable;
import org.apache.spark.Partition;
import org.jspecify.annotations.Nullable;

/**
 * The part of a source that is read, scored and retried as a unit.
 *
 * @param identity the same whenever the piece holds the same rows, as far as can be told; null if that is unknown
 */
public record Piece(String label, @Nullable String identity) implements Serializable {
    /** The cause of a failure that only opening the source again can mend. */
    public static final class StaleReading extends Exception {
        private static final long serialVersionUID = 1L;
    }

    /** What a source knows of the partitions of a job that reads it. It travels to executors. */
    public interface Inspector extends Serializable {
        Piece describe(Partition partition);

        /** Whether reading the piece again may succeed. */
        default boolean isPassing(Throwable failure) {
            return false;
        }

        /** The most pieces that may be read at once. */
        default int concurrency() {
            return Integer.MAX_VALUE;
        }

        /** Throws unless this machine can reach the source. */
        default void reach() {}
    }
}
