package dev.shortlist.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.shortlist.ShortlistException;
import dev.shortlist.source.Changes;
import dev.shortlist.source.Source;
import dev.shortlist.source.Table;
import dev.shortlist.text.Ages;
import dev.shortlist.text.Names;
import dev.shortlist.text.TextFormat;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.LongType;
import org.jspecify.annotations.Nullable;

/**
 * What has changed in a database table since a mark: a moment in microseconds, or a sequence number.
 *
 * <p>A change only says which key to look at. All the rows of that key are then read as they are now. So the kind and
 * order of changes do not matter, repeats are harmless, and a key that has gained a twin is noticed.
 */
public final class ChangeFeed {
    private static final long MICROS_A_DAY = TimeUnit.DAYS.toMicros(1);

    private final JdbcTable table;
    private final Changes changes;
    private final Dialect dialect;
    private final String keyName;
    private final boolean retypesKey;

    /** A table, and its columns. */
    private record Described(String title, String from, List<JdbcColumn> columns) {
        JdbcColumn column(String name) {
            List<String> names = columns.stream().map(JdbcColumn::name).toList();
            return columns.get(names.indexOf(Table.column(title, name, names)));
        }
    }

    private final Described main;

    ChangeFeed(JdbcTable table, Source source, String from, List<JdbcColumn> columns, Dialect dialect) {
        this.table = table;
        this.dialect = dialect;
        changes = requireNonNull(source.definition().changes());
        keyName = requireNonNull(source.definition().key());
        main = new Described(source.title(), from, columns);
        retypesKey = source.definition()
                .cellTypes(
                        source.title(), columns.stream().map(JdbcColumn::name).toList())
                .containsKey(main.column(keyName).name());
    }

    /** Whether the database tells keys apart, and from no key, as Shortlist does. */
    public boolean knowsItsKeys(TextFormat format) {
        JdbcColumn key = main.column(keyName);
        return !retypesKey && (key.isCell() ? format.missing().isEmpty() : key.kind() != JdbcColumn.Kind.ANY_AS_TEXT);
    }

    /** Where the changes end now; null if there is nothing to tell by. It must be taken before any row is read. */
    public @Nullable Long mark() {
        keysOutside(0);
        if (changes.log() != null) {
            return sequenceBound("max").orElse(0L);
        }
        JdbcColumn updated = timeColumn(main, requireNonNull(changes.updated()));
        String moment = dialect.moment(updated.sql());
        return table.read(connection -> new Sql("select max(" + moment + ") from " + main.from + " where " + moment
                                + " <= " + dialect.moment("current_timestamp"))
                        .list(connection, dialect, row -> Optional.ofNullable(micros(updated, row)))
                        .get(0))
                .orElse(null);
    }

    /** False if a log has been cut, or started again, since the mark. */
    public boolean reachesBackTo(long mark) {
        return changes.log() == null
                || (sequenceBound("min").filter(first -> first <= mark + 1).isPresent()
                        && sequenceBound("max").orElseThrow() >= mark);
    }

    /** Every row of the keys that have changed, and every row without a key, which no change can name. */
    public Dataset<Row> rowsSince(long mark) {
        JdbcColumn key = main.column(keyName);
        Sql touched = Stream.of(keysInside(mark), keysOutside(mark))
                .flatMap(Optional::stream)
                .reduce(Sql::unionAll)
                .orElseThrow();
        boolean mayBeBlank = key.kind() == JdbcColumn.Kind.TEXT
                || key.kind() == JdbcColumn.Kind.PADDED
                || key.kind() == JdbcColumn.Kind.ANY_AS_TEXT;
        String keyless = Stream.of(
                        key.sql() + " is null",
                        dialect.misfits(key),
                        mayBeBlank ? "trim(" + key.sql() + ") = ''" : null)
                .filter(Objects::nonNull)
                .collect(joining(" or ", "(", ")"));
        return table.scan(List.of(
                touched.between(
                        main.from + " where not " + keyless + " and " + key.sql() + " in (select shortlist_key from (",
                        ") shortlist_touched)"),
                new Sql(main.from + " where " + keyless)));
    }

    /** The keys in the log or the table of deleted keys, as rows of which only the key can be read; empty if there is neither. */
    public Optional<Dataset<Row>> keysSince(long mark) {
        return keysOutside(mark)
                .map(keys -> table.scan(List.of(keys.between(
                        "(select distinct shortlist_key " + main.column(keyName).sql() + " from (",
                        ") shortlist_touched) shortlist_keys"))));
    }

    private Optional<Sql> keysInside(long mark) {
        return Optional.ofNullable(changes.updated())
                .map(updated -> keys(main, keyName, since(timeColumn(main, updated), mark)));
    }

    private Optional<Sql> keysOutside(long mark) {
        if (changes.log() != null) {
            Described log = describe(changes.log());
            return Optional.of(keys(
                    log, changes.logKey(), new Sql(sequence(log) + " > ?", mark - Long.parseLong(changes.overlap()))));
        }
        return Optional.ofNullable(changes.deleted())
                .map(this::describe)
                .map(deleted -> keys(
                        deleted,
                        changes.deletedKey(),
                        changes.deletedAt() == null
                                ? Sql.TRUE
                                : since(timeColumn(deleted, changes.deletedAt()), mark)));
    }

    private Sql keys(Described from, @Nullable String key, Sql where) {
        return where.between(
                "select " + from.column(requireNonNullElse(key, keyName)).sql() + " shortlist_key from " + from.from
                        + " where ",
                "");
    }

    private Sql since(JdbcColumn column, long mark) {
        OffsetDateTime start = Instant.EPOCH
                .plus(mark, ChronoUnit.MICROS)
                .minus(Ages.parse(changes.overlap()))
                .atOffset(ZoneOffset.UTC);
        Object bound = switch (column.kind()) {
            case DATE -> start.toLocalDate();
            case LOCAL_TIME -> start.toLocalDateTime();
            case ZONED_TIME -> start;
            default ->
                column.kind() == JdbcColumn.Kind.ANY_AS_DATE
                        ? start.truncatedTo(ChronoUnit.DAYS).toEpochSecond()
                        : start.toEpochSecond();
        };
        return new Sql(dialect.moment(column.sql()) + " >= ? or " + dialect.moment(column.sql()) + " is null", bound);
    }

    private @Nullable Long micros(JdbcColumn column, ResultSet row) throws SQLException {
        if (dialect instanceof Sqlite) {
            return row.getObject(1) == null ? null : TimeUnit.SECONDS.toMicros(row.getLong(1));
        }
        return column.read(row, 1) instanceof Number time
                ? time.longValue() * (column.kind() == JdbcColumn.Kind.DATE ? MICROS_A_DAY : 1)
                : null;
    }

    private JdbcColumn timeColumn(Described from, String name) {
        JdbcColumn column = from.column(name);
        if (!(dialect instanceof Sqlite)
                && !EnumSet.of(JdbcColumn.Kind.DATE, JdbcColumn.Kind.LOCAL_TIME, JdbcColumn.Kind.ZONED_TIME)
                        .contains(column.kind())) {
            throw ShortlistException.invalid("The column " + Names.quote(name) + " of " + from.title
                    + " is no date or timestamp in the database, so it cannot tell changes. Name one that is.");
        }
        return column;
    }

    private Optional<Long> sequenceBound(String function) {
        Described log = describe(requireNonNull(changes.log()));
        return table.read(connection -> new Sql("select " + function + "(" + sequence(log) + ") from " + log.from)
                .list(
                        connection,
                        dialect,
                        row -> row.getObject(1) == null ? Optional.<Long>empty() : Optional.of(row.getLong(1)))
                .get(0));
    }

    private String sequence(Described log) {
        JdbcColumn column = log.column(requireNonNull(changes.sequence()));
        if (!(column.type() instanceof LongType)
                && !(column.type() instanceof DecimalType whole && whole.scale() == 0)
                && column.kind() != JdbcColumn.Kind.DIGITS) {
            throw ShortlistException.invalid("The column " + Names.quote(column.name()) + " of " + log.title
                    + " does not hold whole numbers, so it is no sequence. Name one that does.");
        }
        return column.sql();
    }

    private Described describe(String name) {
        return new Described(
                "table " + name, name, table.read(connection -> table.describe(connection, name, names -> Map.of())));
    }
}
