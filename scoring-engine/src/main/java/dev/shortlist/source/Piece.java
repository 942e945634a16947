package dev.shortlist.source;

import java.io.Serializable;
import java.util.Optional;
import java.util.Set;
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

        /** Refuses a piece that lacks one of the columns. */
        default void check(Partition partition, Set<String> columns) {}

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

        /** Differs each time that a source which can change is opened. */
        default String reading() {
            return "";
        }

        /** What the user should know of a result made of so many pieces, from so many readings. */
        default Optional<String> caveat(int pieces, long readings) {
            return Optional.empty();
        }
    }
}
