package dev.shortlist.source.jdbc;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.export.Destination;
import dev.shortlist.export.Handover;
import dev.shortlist.export.OutgoingList;
import dev.shortlist.export.Written;
import dev.shortlist.source.Origin;
import dev.shortlist.source.Source;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.Sources;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.RowSource;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A database table that a user asked for. The rows are loaded into a staging table and swapped in at once, so a reader
 * sees all the old rows or all the new.
 */
public final class TableDestination implements Destination {
    /** The comment by which a table is known to be Shortlist's, and so to be replaceable. */
    static final String MARK = "Written by Shortlist, which may replace it";

    private static final Pattern NAME =
            Pattern.compile("(?<source>[^:]*):(?:(?<schema>[A-Za-z_][\\w$]{0,62})\\.)?(?<table>[A-Za-z_][\\w$]{0,62})");
    private static final int BATCH_ROWS = 5000;

    /** Whether a table that Shortlist did not create may be replaced. */
    public enum Foreign {
        KEEP,
        REPLACE;

        /** Returns whether to replace or to refuse a table that Shortlist did not create, as the user's {@code replace_table} flag says. */
        public static Foreign of(boolean replaceTable) {
            return replaceTable ? REPLACE : KEEP;
        }
    }

    /** A table's name in the letter case that the database stores. {@code sql} is the quoted, qualified form. */
    record Name(@Nullable String schema, String name, String sql) {
        static Name of(Connection connection, @Nullable String schema, String name) throws SQLException {
            DatabaseMetaData database = connection.getMetaData();
            UnaryOperator<String> stored = database.storesLowerCaseIdentifiers()
                    ? Ascii::toLowerCase
                    : database.storesUpperCaseIdentifiers() ? Ascii::toUpperCase : given -> given;
            String storedSchema = schema == null ? null : stored.apply(schema);
            return new Name(
                    storedSchema,
                    stored.apply(name),
                    (storedSchema == null ? "" : Dialect.quote(connection, storedSchema) + ".")
                            + Dialect.quote(connection, stored.apply(name)));
        }

        /** Returns a new, quoted name for a staging table in the same schema. */
        String sibling(Connection connection) throws SQLException {
            String staging = "shortlist_staging_" + UUID.randomUUID().toString().substring(0, 8);
            return of(connection, schema, staging).sql;
        }
    }

    /** A callback that receives one row. */
    interface RowAction {
        void accept(@Nullable Object[] row) throws IOException, SQLException;
    }

    /**
     * One load of rows into the table, through a staging table.
     *
     * @param names the quoted column names, separated by commas; {@code columns} is the same list with types
     */
    record Load(Name table, String staging, String names, String columns, RowSource rows) {
        String target() {
            return table.sql;
        }

        void forEach(RowAction action) throws SQLException {
            try {
                rows.forEach(row -> {
                    try {
                        action.accept(row);
                    } catch (IOException | SQLException e) {
                        throw new UncheckedExecutionException(e);
                    }
                });
            } catch (UncheckedExecutionException e) {
                throw Throwables.getCausalChain(e).stream()
                        .filter(SQLException.class::isInstance)
                        .map(SQLException.class::cast)
                        .findFirst()
                        .orElseThrow(() -> e);
            }
        }

        private static int sqlTypeOf(Field field) {
            return switch (field.type()) {
                case TEXT -> Types.VARCHAR;
                case INTEGER -> Types.BIGINT;
                case DOUBLE -> Types.DOUBLE;
                case FLOAT -> Types.REAL;
                case DECIMAL -> Types.DECIMAL;
                case BOOLEAN -> Types.BIT;
                case DATE -> Types.DATE;
                case TIMESTAMP -> Types.TIMESTAMP;
            };
        }

        void insertInBatches(Connection connection, Dialect dialect) throws SQLException {
            try (PreparedStatement insert = connection.prepareStatement("insert into " + staging + " values ("
                    + String.join(", ", Collections.nCopies(rows.fields().size(), "?")) + ")")) {
                AtomicLong count = new AtomicLong();
                int[] nullTypes =
                        rows.fields().stream().mapToInt(Load::sqlTypeOf).toArray();
                forEach(row -> {
                    for (int i = 0; i < row.length; i++) {
                        Object value = row[i] instanceof Instant moment
                                ? LocalDateTime.ofInstant(moment, ZoneOffset.UTC)
                                : row[i];
                        if (value == null) {
                            insert.setNull(i + 1, nullTypes[i]);
                        } else {
                            dialect.bind(insert, i + 1, value);
                        }
                    }
                    insert.addBatch();
                    if (count.incrementAndGet() % BATCH_ROWS == 0) {
                        insert.executeBatch();
                    }
                });
                insert.executeBatch();
            }
        }
    }

    private final String title;
    private final Database database;
    private final Dialect dialect;
    private final Foreign foreign;
    private final Name table;

    private TableDestination(String title, Database database, Foreign foreign, Matcher name) {
        this.title = title;
        this.database = database;
        this.dialect = database.dialect();
        this.foreign = foreign;
        table = database.use(connection -> Name.of(connection, name.group("schema"), name.group("table")));
    }

    /**
     * Creates the destination, and checks now that the table may be replaced, so that a long run does not fail at its end.
     *
     * @param target {@code SOURCE:TABLE}
     */
    public static TableDestination at(String target, Sources sources, Foreign foreign) {
        Matcher name = parse(target);
        Source through = sourceOf(target, sources);

        TableDestination out = new TableDestination(target, Database.of(through), foreign, name);
        out.database.use(out::existsAndMayGo);
        String identity = identity(Database.originOf(through), name.group("table"));
        for (Definitions.Entry<SourceDefinition> source : sources.definitions().list()) {
            if (foreign == Foreign.KEEP && reads(source.definition(), identity)) {
                throw taken(target, "is that of source " + source.name() + ".");
            }
        }
        return out;
    }

    /** Returns the source that {@code SOURCE:TABLE} names. */
    public static Source sourceOf(String target, Sources sources) {
        return sources.resolve(parse(target).group("source"));
    }

    /** Returns a text that is equal for two targets if they may be one table, however they spell it and whichever source they go through. */
    public static String identityOf(String target, Sources sources) {
        return identity(
                Database.originOf(sourceOf(target, sources)), parse(target).group("table"));
    }

    /** Identifies a table by its database's URL without options and by its unqualified name, since users and schemas vary in spelling. */
    private static String identity(Origin.Jdbc database, String table) {
        return database.url().replaceFirst("\\?.*", "") + " "
                + table.replaceAll(".*\\.|[\"`]", "").toLowerCase(Locale.ROOT);
    }

    /**
     * Throws if a table of this name has held a list of customers to contact, unless the user has allowed replacing the table. Scores or a
     * holdout in such a table would be mailed, with no consent rule applied.
     *
     * @param lists the paths and tables to which such lists have gone
     */
    public void requireHeldNoList(List<String> lists) {
        String name = parse(title).group("table");
        if (foreign == Foreign.KEEP
                && lists.stream()
                        .map(NAME::matcher)
                        .anyMatch(list -> list.matches() && list.group("table").equalsIgnoreCase(name))) {
            throw taken(
                    title, "has held a campaign's list, and these rows include customers who must not be contacted.");
        }
    }

    private static Matcher parse(String target) {
        Matcher name = NAME.matcher(target);
        if (!name.matches()) {
            throw ShortlistException.invalid(
                    Names.quote(target)
                            + " does not name a table. Write SOURCE:TABLE or SOURCE:SCHEMA.TABLE, with letters, digits and underscores.");
        }
        return name;
    }

    private static ShortlistException taken(String table, String why) {
        return ShortlistException.conflict(Message.of("The table ")
                .thenServerDetail(table)
                .then(" " + why + " Name another table, or ")
                .then(Remedy.flag("replace_table"))
                .then(" to replace its rows and columns."));
    }

    private static boolean reads(SourceDefinition source, String identity) {
        return source.origin() instanceof Origin.Jdbc read
                && read.table() != null
                && identity(read, read.table()).equals(identity);
    }

    @Override
    public Written write(OutgoingList list, Gate gate) {
        RowSource rows = list.joined().rows();
        Written written =
                Written.ofRows(title, list.joined(), new Handover(title, true, foreign == Foreign.REPLACE, List.of()));
        return database.use(connection -> {
            StringJoiner names = new StringJoiner(", ");
            StringJoiner columns = new StringJoiner(", ");
            for (Field field : rows.fields()) {
                String name = Dialect.quote(connection, field.name());
                names.add(name);
                columns.add(name + " " + dialect.typeOf(field));
            }
            Load load = new Load(table, table.sibling(connection), names.toString(), columns.toString(), rows);
            try {
                dialect.create(connection, load);
                dialect.fill(connection, load);
                boolean exists = existsAndMayGo(connection);
                gate.pass(written, () -> swap(connection, load, exists));
                return written;
            } catch (SQLException | RuntimeException e) {
                discard(connection, load);
                throw e;
            }
        });
    }

    private void swap(Connection connection, Load load, boolean exists) {
        try {
            dialect.swap(connection, load, exists);
            connection.commit();
        } catch (SQLException e) {
            throw database.explain(e);
        }
    }

    /** Rolls back and drops the staging table, because in some databases a rollback does not undo CREATE TABLE. */
    private static void discard(Connection connection, Load load) {
        Database.undo(connection);
        try {
            Sql.execute(connection, "drop table " + load.staging);
            connection.commit();
        } catch (SQLException e) {
            LoggerFactory.getLogger(TableDestination.class).debug("The staging table is gone, or out of reach");
        }
    }

    /** Whether the table exists. Throws if Shortlist did not create it and the user has not allowed replacing it. */
    private boolean existsAndMayGo(Connection connection) throws SQLException {
        Dialect.Owner owner = dialect.ownerOf(connection, table);
        if (foreign == Foreign.KEEP && owner == Dialect.Owner.ANOTHER) {
            throw taken(title, "exists, and Shortlist did not create it.");
        }
        return owner != Dialect.Owner.NOBODY;
    }

    @Override
    public String toString() {
        return title;
    }
}
