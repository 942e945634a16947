package dev.shortlist.source.jdbc;

import dev.shortlist.source.Backoff;
import dev.shortlist.source.SourceSnapshot;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Sees to it that all pieces (partitions that are read in parallel) show one state of a table. Where a database can
 * share a snapshot, one connection holds it and every piece reads in it. In any other database the table is one piece,
 * since one statement sees one state.
 */
final class DatabaseSnapshot implements SourceSnapshot {
    private final Database database;
    private final List<String> tables;
    private final String ownVersion = UUID.randomUUID().toString();
    private @Nullable Connection holder;
    private Dialect.@Nullable Snapshot snapshot;

    /** @param tables all the tables that will be read, each as written in a FROM clause */
    DatabaseSnapshot(Database database, List<String> tables) {
        this.database = database;
        this.tables = tables;
    }

    /** Exports a snapshot for all later reads to use. Does nothing if one is already held, or if the database cannot share snapshots. */
    synchronized void pin() {
        Dialect dialect = database.dialect();
        if (holder == null && dialect.sharesSnapshots()) {
            snapshot = Backoff.retry(Backoff::isTransient, attempt -> {
                try {
                    close();
                    holder = database.connect();
                    dialect.startReading(holder);
                    return dialect.exportSnapshot(holder, tables);
                } catch (SQLException e) {
                    throw database.explain(e);
                }
            });
        }
    }

    synchronized Dialect.@Nullable Snapshot snapshot() {
        return snapshot;
    }

    /** Returns a text that identifies this state of the database. Two reads get the same text only if they see the same rows. */
    synchronized String pieceVersion() {
        return snapshot == null ? ownVersion : snapshot.version();
    }

    @Override
    public synchronized void close() {
        try (Connection unused = holder) {
            holder = null;
        } catch (SQLException e) {
            LoggerFactory.getLogger(DatabaseSnapshot.class).debug("The connection is gone already");
        }
    }
}
