package dev.shortlist.source.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.source.Backoff;
import dev.shortlist.source.CellType;
import dev.shortlist.source.Changes;
import dev.shortlist.source.Connector;
import dev.shortlist.source.Origin;
import dev.shortlist.source.Piece;
import dev.shortlist.source.ReadError;
import dev.shortlist.source.Source;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Scan;
import dev.shortlist.spark.Split;
import dev.shortlist.text.TextFormat;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** A table, view or query of a database, read in partitions whose sizes are chosen automatically. */
public final class JdbcTable {
    /** For tests and for tuning: about how many rows a key range holds. */
    public static final String PIECE_ROWS = "spark.shortlist.pieceRows";

    private static final int DEFAULT_CONNECTIONS = 8;

    private final SourceDefinition definition;
    private final Origin.Jdbc origin;
    private final Database database;
    private final Dialect dialect;
    private final SparkSession session;

    private final Connector.Purpose purpose;
    private final String from;
    private final Map<String, JdbcColumn> columns = new LinkedHashMap<>();
    /** The table's columns, and the hidden ones that hold the original text of dates and times ({@link TimeColumns#textOf}). */
    private final Map<String, JdbcColumn> readable = new LinkedHashMap<>();

    private final TextFormat format;
    private final int readers;
    private final DatabaseSnapshot state;

    private JdbcTable(Source source, SparkSession session, Connector.Purpose purpose) {
        this.session = session;
        this.purpose = purpose;
        definition = source.definition();
        origin = Database.originOf(source);
        database = Database.of(source);
        dialect = database.dialect();
        format = definition.values().textFormat(TextFormat.TYPED);
        from = origin.table() != null
                ? origin.table()
                : "(\n"
                        + dialect.forDriver(requireNonNull(origin.query()))
                                .strip()
                                .replaceFirst(";$", "") + "\n) shortlist_query";
        int connections = requireNonNullElse(origin.connections(), DEFAULT_CONNECTIONS);
        readers = Math.max(1, connections - 1);
        Changes changes = requireNonNullElse(definition.changes(), Changes.UNSTATED);
        state = new DatabaseSnapshot(
                database,
                Stream.of(from, changes.log(), changes.deleted())
                        .filter(Objects::nonNull)
                        .toList());
        describe(from, names -> definition.values().cellTypes(source.title(), names))
                .forEach(column -> {
                    if (columns.put(column.name(), column) != null) {
                        throw ShortlistException.invalid("The query of " + source.title() + " gives two columns named "
                                + Names.quote(column.name()) + ". Rename one.");
                    }
                });
        readable.putAll(columns);
        columns.values().forEach(column -> column.textOfTimes().ifPresent(text -> readable.put(text.name(), text)));
    }

    static Table open(Source source, SparkSession session, Connector.Purpose purpose) {
        Origin.Jdbc origin = Database.originOf(source);
        if (origin.table() == null && origin.query() == null) {
            throw ShortlistException.invalid("There is no table or query in " + source.title()
                    + ", so it can only be written to. To read it, set table or query.");
        }
        JdbcTable table = new JdbcTable(source, session, purpose);
        Changes changes = source.definition().changes();
        Set<String> cells = table.columns.values().stream()
                .filter(JdbcColumn::isCell)
                .map(JdbcColumn::name)
                .collect(Collectors.toSet());
        Dataset<Row> rows = Scan.of(session, table.schema(), table::plan);
        Table opened = Table.typed(source.title(), rows, new Live(table.database, table.readers), table.state)
                .withColumns(List.copyOf(table.columns.keySet()))
                .withCells(cells)
                .withFormat(table.format);
        return changes == null || !changes.hasFeed()
                ? opened
                : opened.withChanges(new JdbcChangeFeed(
                        table, source, table.from, List.copyOf(table.columns.values()), table.dialect));
    }

    /** Returns the rows of the given FROM clauses, with one Spark partition for each clause. */
    Dataset<Row> scan(List<Sql> froms) {
        Scan.Planner planner = (wanted, conditions) ->
                froms.stream().map(rows -> piece("changes", wanted, rows)).toList();
        return Scan.of(session, schema(), planner);
    }

    private StructType schema() {
        return DataTypes.createStructType(Stream.concat(
                        readable.values().stream()
                                .map(column -> ReadError.field(
                                        column.name(), column.type(), column.converter() != null && !column.isCell())),
                        Stream.of(ReadError.field(ReadError.COLUMN, DataTypes.StringType, false)))
                .toList());
    }

    private synchronized JdbcPiece piece(String label, List<String> wanted, Sql rows) {
        pin();
        List<JdbcColumn> selected = wanted.stream()
                .filter(name -> !name.equals(ReadError.COLUMN))
                .map(name -> requireNonNull(readable.get(name)))
                .toList();
        String select = selected.isEmpty()
                ? "1"
                : selected.stream().map(JdbcColumn::selected).collect(joining(", "));
        return new JdbcPiece(
                label,
                database,
                state.snapshot(),
                state.pieceVersion(),
                rows.between("select " + select + " from ", ""),
                selected,
                wanted.indexOf(ReadError.COLUMN),
                format);
    }

    /**
     * Describes all columns of a table. If the user may not select them all, it describes the granted columns, or else those that the source lists.
     *
     * @param stated takes the column names, and returns the configured types by column
     */
    List<JdbcColumn> describe(String table, Function<List<String>, Map<String, CellType>> stated) {
        try {
            return read(connection -> describe(connection, "*", table, stated));
        } catch (ShortlistException refused) {
            List<String> some = Backoff.isTransient(refused) || table.startsWith("(")
                    ? List.of()
                    : read(connection -> someColumns(connection, table));
            if (some.isEmpty()) {
                throw refused;
            }
            return read(connection -> describe(connection, String.join(", ", some), table, stated));
        }
    }

    /** Returns the quoted names of the columns to try when {@code select *} is refused. */
    private List<String> someColumns(Connection connection, String table) throws SQLException {
        List<String> quoted = new ArrayList<>();
        for (String name : dialect.grantedColumns(connection, table)) {
            quoted.add(Dialect.quote(connection, name));
        }
        if (quoted.isEmpty() && table.equals(from) && definition.columns() != null) {
            for (String name : Stream.concat(Stream.ofNullable(definition.key()), definition.columns().stream())
                    .distinct()
                    .toList()) {
                quoted.add(name.matches("[A-Za-z]\\w*") ? name : Dialect.quote(connection, name));
            }
        }
        return quoted;
    }

    private List<JdbcColumn> describe(
            Connection connection, String selected, String table, Function<List<String>, Map<String, CellType>> stated)
            throws SQLException {
        try (PreparedStatement statement =
                        connection.prepareStatement("select " + selected + " from " + table + " where 1 = 0");
                ResultSet none = statement.executeQuery()) {
            ResultSetMetaData described = none.getMetaData();
            List<String> names = new ArrayList<>();
            for (int i = 1; i <= described.getColumnCount(); i++) {
                names.add(described.getColumnLabel(i));
            }
            Map<String, CellType> types = stated.apply(names);
            List<JdbcColumn> found = new ArrayList<>();
            for (int i = 1; i <= names.size(); i++) {
                found.add(JdbcColumn.of(connection, dialect, described, i, types.get(names.get(i - 1))));
            }
            return found;
        }
    }

    private synchronized List<JdbcPiece> plan(
            List<String> wanted, List<org.apache.spark.sql.sources.Filter> conditions) {
        Sql where = new Pushdown(dialect, columns).where(conditions);
        pin();
        return dialect.sharesSnapshots()
                ? split(wanted, where)
                : List.of(piece("all rows", wanted, where.between(from + " where ", "")));
    }

    private List<JdbcPiece> split(List<String> wanted, Sql where) {
        List<Dialect.Part> partitions =
                origin.table() == null ? List.of() : read(connection -> dialect.partitions(connection, from, where));

        if (!partitions.isEmpty() && (purpose != Connector.Purpose.FULL_SCAN || partitions.size() <= readers)) {
            return partitions.stream()
                    .map(part -> piece("partition " + part.label(), wanted, where.between(part.from() + " where ", "")))
                    .toList();
        }
        if (definition.key() == null) {
            return List.of(piece("all rows", wanted, where.between(from + " where ", "")));
        }
        JdbcColumn key = requireNonNull(
                columns.get(Names.matches(definition.key(), columns.keySet()).get(0)));
        KeyRanges cuts = read(connection -> {
            Dialect.Sample sample =
                    origin.table() == null ? new Dialect.Sample(from, 1) : dialect.sample(connection, from);
            return KeyRanges.find(connection, dialect, sample, key, where, this::pieceCount);
        });
        return cuts.ranges(key).stream()
                .map(range ->
                        piece(range.label(), wanted, where.and(range.where()).between(from + " where ", "")))
                .toList();
    }

    /** Returns how many key ranges to make: enough to keep all readers busy, and if possible a multiple of their number, so that they finish together. */
    private long pieceCount(long rows) {
        long pieceRows = session.sparkContext().getConf().getLong(PIECE_ROWS, 1_000_000);
        long lanes = Math.min(readers, session.sparkContext().defaultParallelism());
        long pieces = Math.max((rows / (pieceRows * lanes) + 1) * lanes, 2 * lanes);
        return Math.min(
                Math.min(pieces, rows / Math.max(1, pieceRows / 100)),
                purpose == Connector.Purpose.FULL_SCAN ? readers - 1 : Long.MAX_VALUE);
    }

    <T> T read(Database.Work<T> work) {
        return database.use(connection -> {
            dialect.startReading(connection);
            Dialect.Snapshot snapshot = state.snapshot();
            if (snapshot != null) {
                dialect.importSnapshot(connection, snapshot, new Sql("select 1 from " + from + " where 1 = 0"));
            }
            return work.run(connection);
        });
    }

    /** Runs a query that returns a single whole number. The result is empty if that value is null. */
    Optional<Long> number(String query) {
        Sql.Reader<Optional<Long>> number =
                row -> row.getObject(1) == null ? Optional.empty() : Optional.of(row.getLong(1));
        return read(connection -> new Sql(query).one(connection, dialect, number));
    }

    void pin() {
        state.pin();
    }

    /** A table that can change while it is read. */
    private record Live(Database database, int concurrency) implements Piece.Inspector {
        @Override
        public Piece describe(Split split) {
            return Piece.of(split);
        }

        @Override
        public void requireReachable() {
            database.use(connection -> true);
        }

        @Override
        public boolean isTransient(Throwable failure) {
            return Backoff.isTransient(failure);
        }
    }
}
