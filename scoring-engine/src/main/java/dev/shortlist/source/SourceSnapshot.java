package dev.shortlist.source;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** One opening of a source: the state in which it was found, and whatever holds that state. */
public interface SourceSnapshot extends AutoCloseable {
    /** For rows in the workspace, which never change. */
    SourceSnapshot OF_STORED_ROWS = new SourceSnapshot() {};

    /** Throws if the rows that were read may be a mix of two states of the source. */
    default void requireUnchanged() {}

    /** The same for two snapshots only if they see the same rows; empty if that cannot be told. */
    default Optional<String> version() {
        return Optional.empty();
    }

    /** By {@link Source#label}, the snapshot of each table that can be read in the same state later. */
    default Map<String, SnapshotId> ids() {
        return Map.of();
    }

    /** The SHA-256 of a source that is one file. */
    default String contentHash() {
        throw new UnsupportedOperationException("Only a single file has numbered rows");
    }

    @Override
    default void close() {}

    static SourceSnapshot of(Source source, SnapshotId id) {
        return new SourceSnapshot() {
            @Override
            public Optional<String> version() {
                return Optional.of(id.table() + " " + id.number());
            }

            @Override
            public Map<String, SnapshotId> ids() {
                return Map.of(source.label(), id);
            }
        };
    }

    /** The snapshots of the sources under a query. */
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
