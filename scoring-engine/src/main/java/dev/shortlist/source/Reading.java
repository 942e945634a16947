package dev.shortlist.source;

import java.util.List;
import java.util.Optional;

/** One opening of a source: the state in which it was found, and whatever holds that state. */
public interface Reading extends AutoCloseable {
    /** For rows in the workspace, which never change. */
    Reading OF_STORED_ROWS = new Reading() {};

    /** Throws if the rows that were read may be a mix of two states of the source. */
    default void requireUnchanged() {}

    /** What the user should know where that cannot be checked. */
    default Optional<String> caveat() {
        return Optional.empty();
    }

    /** The same for two readings only if they see the same rows; empty if that cannot be told. */
    default Optional<String> version() {
        return Optional.empty();
    }

    /** The SHA-256 of a source that is one file. */
    default String contentHash() {
        throw new UnsupportedOperationException("Only a single file has numbered rows");
    }

    @Override
    default void close() {}

    /** The readings of the sources under a query. */
    static Reading ofAll(List<Reading> readings) {
        return new Reading() {
            @Override
            public void requireUnchanged() {
                readings.forEach(Reading::requireUnchanged);
            }

            @Override
            public Optional<String> caveat() {
                return readings.stream()
                        .flatMap(reading -> reading.caveat().stream())
                        .findFirst();
            }

            @Override
            public void close() {
                readings.forEach(Reading::close);
            }
        };
    }
}
