package dev.shortlist.source.jdbc;

import static java.util.Objects.requireNonNull;

import dev.shortlist.source.CellType;
import dev.shortlist.source.Piece;
import dev.shortlist.source.ReadError;
import dev.shortlist.spark.Scan;
import dev.shortlist.spark.SparkValues;
import dev.shortlist.text.TextFormat;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Streams one piece (a partition or key range) of a database table.
 *
 * @param version the table's version, which is part of the piece's identity
 * @param columns what the query selects
 * @param errorColumn the position of the {@link ReadError} in the output row; negative if the job does not select it
 */
record JdbcPiece(
        String label,
        Database database,
        Dialect.@Nullable Snapshot snapshot,
        String version,
        Sql query,
        List<JdbcColumn> columns,
        int errorColumn,
        TextFormat format)
        implements Piece.Reader {
    private static final int FIRST_FETCH = 16;
    private static final int MAX_FETCHED = 20_000;
    private static final long FETCH_BYTES = 4 << 20;

    /** The estimated memory overhead of one cell in a driver, in bytes. */
    private static final int CELL_BYTES = 24;

    @Override
    public Piece piece() {
        return new Piece(label, List.of(database, version, query).toString());
    }

    @Override
    public Scan.Cursor open() {
        return new Rows();
    }

    private final class Rows extends Scan.Cursor {
        private final JdbcColumn[] cells = columns.toArray(JdbcColumn[]::new);
        private final @Nullable Object[] values = new Object[cells.length + (errorColumn < 0 ? 0 : 1)];
        private @Nullable Connection connection;
        private @Nullable ResultSet results;
        private int fetchSize = FIRST_FETCH;
        private int fetched;
        private long fetchedBytes;

        @Override
        protected @Nullable Object @Nullable [] computeNext() {
            try {
                results = results != null ? results : start();
                if (!results.next()) {
                    close();
                    return endOfData();
                }
                copy(results);
                if (++fetched == fetchSize) {
                    resize(results);
                }
                return values;
            } catch (SQLException e) {
                close();
                throw database.explain(e);
            }
        }

        private ResultSet start() throws SQLException {
            Dialect dialect = database.dialect();
            connection = database.connect();
            dialect.startReading(connection);
            if (snapshot != null) {
                dialect.importSnapshot(connection, snapshot, query);
            }
            PreparedStatement statement = query.prepare(connection, dialect);
            dialect.stream(statement, fetchSize);
            return statement.executeQuery();
        }

        private void copy(ResultSet source) throws SQLException {
            String readError = null;
            for (int i = 0; i < cells.length; i++) {
                Object value = cells[i].read(source, i + 1);
                if (value instanceof String text) {
                    CellType type = requireNonNull(cells[i].converter());
                    value = type.toSpark(text, format);
                    readError = value == null
                            ? ReadError.both(readError, type.readError(cells[i].name(), text, format))
                            : readError;
                }
                fetchedBytes += CELL_BYTES + SparkValues.textBytes(value);
                values[errorColumn < 0 || i < errorColumn ? i : i + 1] = value;
            }
            if (errorColumn >= 0) {
                values[errorColumn] = SparkValues.text(readError);
            } else if (readError != null) {
                throw ReadError.inQuery(label, readError);
            }
        }

        /** Sizes the next fetch to about 4 MiB from the rows just fetched. Declared column widths are no guide, since text may have no limit. */
        private void resize(ResultSet source) throws SQLException {
            fetchSize = (int) Math.max(
                    1,
                    Math.min(Math.min(MAX_FETCHED, 8L * fetchSize), FETCH_BYTES * fetched / Math.max(1, fetchedBytes)));
            source.setFetchSize(fetchSize);
            fetched = 0;
            fetchedBytes = 0;
        }

        /** Closes the connection. An unfinished MariaDB or MySQL read is aborted, since a normal close may first read all remaining rows. */
        @Override
        public void close() {
            try (Connection open = connection) {
                connection = null;
                if (open != null) {
                    if (results != null && database.dialect() instanceof MariaDb && !results.isAfterLast()) {
                        open.abort(Runnable::run);
                    }
                    Database.undo(open);
                }
            } catch (SQLException e) {
                LoggerFactory.getLogger(JdbcPiece.class).debug("The connection is gone already");
            }
        }
    }
}
