package dev.shortlist.source.jdbc;

import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.source.Backoff;
import dev.shortlist.source.Connector;
import dev.shortlist.source.Origin;
import dev.shortlist.source.Piece;
import dev.shortlist.source.Source;
import dev.shortlist.source.SourceSnapshot;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Sees to it that all pieces show one state of a table, which each database allows in its own way:
 *
 * <ul>
 *   <li>Where snapshots can be shared, one connection holds one, and every piece reads in it.
 *   <li>Where writes can be told, the pieces count only if there was none. Otherwise the table is read again as one.
 *   <li>Elsewhere the table is one piece, since one statement sees one state, unless its source sets {@code connections}.
 * </ul>
 */
final class DatabaseSnapshot implements SourceSnapshot {
    private final Source source;
    private final Origin.Jdbc origin;
    private final Database database;
    private final Dialect dialect;
    private final List<String> tables;
    private final String ownVersion = UUID.randomUUID().toString();
    private @Nullable Connection holder;
    private Dialect.@Nullable Snapshot snapshot;
    private Optional<String> writeStamp = Optional.empty();
    private boolean split;

    /** @param tables all that will be read, each as it stands after "from" */
    DatabaseSnapshot(Source source, Origin.Jdbc origin, Database database, List<String> tables) {
        this.source = source;
        this.origin = origin;
        this.database = database;
        this.dialect = database.dialect();
        this.tables = tables;
    }

    /** From now on, everything is read in one snapshot, where there is such a thing. */
    synchronized void pin() {
        if (holder == null && dialect.sharesSnapshots()) {
            snapshot = onNewHolder(connection -> dialect.exportSnapshot(connection, tables));
        }
    }

    synchronized Dialect.@Nullable Snapshot snapshot() {
        return snapshot;
    }

    /** The same for two snapshots only if their pieces hold the same rows. */
    synchronized String pieceVersion() {
        return snapshot == null ? ownVersion : snapshot.version();
    }

    /** Whether the table may be read in several pieces. Without a snapshot, only a run's first attempt tries that. */
    synchronized boolean maySplit(Connector.Purpose purpose) {
        if (dialect.sharesSnapshots()) {
            return true;
        }
        if (purpose != Connector.Purpose.RUN) {
            return false;
        }
        if (holder == null) {
            writeStamp = onNewHolder(this::writeStamp);
        }
        return writeStamp.isPresent() || origin.connections() != null;
    }

    synchronized void notePieces(int count) {
        split |= count > 1 && !dialect.sharesSnapshots();
    }

    @Override
    public synchronized void requireUnchanged() {
        if (split && writeStamp.isPresent() && !isUnwritten()) {
            throw ShortlistException.failed(
                    Message.of("The table of " + source.title() + " was written while it was read."),
                    new Piece.StaleSnapshot());
        }
    }

    @Override
    public synchronized Optional<String> caveat() {
        return Optional.of("This database cannot give several pieces one snapshot, and " + source.title()
                        + " sets connections. Leave that out if the table is written while it is read.")
                .filter(text -> split && writeStamp.isEmpty());
    }

    private boolean isUnwritten() {
        try {
            return holder != null && writeStamp(holder).equals(writeStamp);
        } catch (SQLException e) {
            return false;
        }
    }

    private Optional<String> writeStamp(Connection connection) throws SQLException {
        Optional<String> stamp = dialect.writeStamp(connection, origin.table());
        connection.rollback();
        return stamp;
    }

    private <T> T onNewHolder(Database.Work<T> work) {
        return Backoff.retry(Backoff::isTransient, attempt -> {
            try {
                close();
                holder = database.connect();
                dialect.startReading(holder);
                return work.run(holder);
            } catch (SQLException e) {
                throw database.explain(e);
            }
        });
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
