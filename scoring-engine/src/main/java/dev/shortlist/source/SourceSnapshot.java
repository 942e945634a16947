package dev.shortlist.source;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The state in which a source was opened, and any resource that holds that state, such as a database connection. */
public interface SourceSnapshot extends AutoCloseable {
    /** The snapshot of rows stored in the workspace, which never change. */
    SourceSnapshot OF_STORED_ROWS = new SourceSnapshot() {};

    /** Throws if the rows that were read may be a mix of two states of the source. */
    default void requireUnchanged() {}

    /** Returns a version that is equal for two snapshots only if they see the same rows; empty if the source has no such version. */
    default Optional<String> version() {
        return Optional.empty();
    }

    /** Returns the snapshot ID of each table that can be read again in the same state later, keyed by {@link Source#label}. */
    default Map<String, SnapshotId> ids() {
        return Map.of();
    }

    /** The SHA-256 of a source that is one file. */
    default String contentHash() {
        throw new UnsupportedOperationException("Only a single file has numbered rows");
    }

    @Override
    default void close() {}

    /** A snapshot of a Delta or Iceberg table, which never changes and holds no resource. */
    record Pinned(Optional<String> version, Map<String, SnapshotId> ids) implements SourceSnapshot {}

    static SourceSnapshot of(Source source, SnapshotId id) {
        return new Pinned(Optional.of(id.table() + " " + id.number()), Map.of(source.label(), id));
    }

    /** Combines the snapshots of a query's input sources into one. */
    static SourceSnapshot ofAll(List<SourceSnapshot> snapshots) {
        return new SourceSnapshot() {
            @Override
            public void requireUnchanged() {
                snapshots.forEach(SourceSnapshot::requireUnchanged);
            }

            @Override
            public Map<String, SnapshotId> ids() {
                Map<String, SnapshotId> ids = new TreeMap<>();
                snapshots.forEach(snapshot -> ids.putAll(snapshot.ids()));
                return ids;
            }

            @Override
            public void close() {
                snapshots.forEach(SourceSnapshot::close);
            }
        };
    }
}
