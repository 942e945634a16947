package dev.shortlist.source.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.Columns;
import dev.shortlist.source.CellType;
import dev.shortlist.source.ChangeFeed;
import dev.shortlist.source.Changes;
import dev.shortlist.source.Source;
import dev.shortlist.source.Watermark;
import dev.shortlist.text.Ages;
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
 * What has changed in a database table since a {@link Watermark}.
 *
 * <p>A change only says which key to look at. All the rows of that key are then read as they are now. So the kind and
 * order of changes do not matter, repeats are harmless, and a key that has gained a duplicate row is noticed.
 */
final class JdbcChangeFeed implements ChangeFeed {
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
            return columns.get(names.indexOf(Columns.find(title, name, names)));
        }
    }

    private final Described main;

    JdbcChangeFeed(JdbcTable table, Source source, String from, List<JdbcColumn> columns, Dialect dialect) {
        this.table = table;
        this.dialect = dialect;
        changes = requireNonNull(source.definition().changes());
        keyName = requireNonNull(source.definition().key());
        main = new Described(source.title(), from, columns);
        List<String> names = columns.stream().map(JdbcColumn::name).toList();
        Map<String, CellType> stated = source.definition().values().cellTypes(source.title(), names);
        retypesKey = stated.containsKey(main.column(keyName).name());
    }

    @Override
    public Optional<String> keyMismatch(TextFormat format) {
        JdbcColumn key = main.column(keyName);
        if (retypesKey || (key.isCell() ? !format.missing().isEmpty() : key.kind() == JdbcColumn.Kind.ANY_AS_TEXT)) {
            return Optional.of("the source's types or missing setting changes its keys");
        }
        String spaced = key.sql() + " like ' %'"
                + (key.kind() == JdbcColumn.Kind.PADDED ? "" : " or " + key.sql() + " like '% '");
        String count = "select count(*) from " + main.from + " where " + spaced;
        return isText(key) && table.number(count).orElseThrow() > 0
                ? Optional.of("some keys have spaces around them")
                : Optional.empty();
    }

    @Override
    public @Nullable Watermark watermark(@Nullable Watermark before) {
        table.pin();
        if (changes.log() != null) {
            return log().watermark(before);
        }
        Optional<Described> deleted = deleted();
        Long deletions = deleted.flatMap(
                        keys -> changes.deletedAt() == null ? size(keys) : moment("max", keys, changes.deletedAt()))
                .orElse(null);
        return moment("max", main, requireNonNull(changes.updated()))
                .map(latest -> new Watermark(latest, Instant.now().toEpochMilli(), List.of(), Map.of(), deletions))
                .orElse(null);
    }

    @Override
    public boolean readsOneState() {
        return dialect.sharesSnapshots();
    }

    @Override
    public boolean reachesBackTo(Watermark watermark) {
        if (changes.log() != null) {
            return log().reachesBackTo(watermark);
        }
        Long then = watermark.deletions();
        return then == null
                || deleted()
                        .flatMap(keys -> changes.deletedAt() == null
                                ? size(keys).filter(size -> size >= then)
                                : moment("min", keys, changes.deletedAt()).filter(oldest -> oldest <= then))
                        .isPresent();
    }

    @Override
    public long countSince(Watermark watermark) {
        Sql count = keysInside(watermark)
                .or(() -> keysOutside(watermark))
                .orElseThrow()
                .between("select count(distinct shortlist_key) from (", ") shortlist_touched");
        return table.read(connection -> count.one(connection, dialect, row -> row.getLong(1)));
    }

    @Override
    public Dataset<Row> rowsSince(Watermark watermark) {
        JdbcColumn key = main.column(keyName);
        Sql touched = Stream.of(keysInside(watermark), keysOutside(watermark))
                .flatMap(Optional::stream)
                .reduce(Sql::unionAll)
                .orElseThrow();
        // Oracle treats empty text as null, so a blank key trims to null there, and = '' is never true or false.
        String keyless = Stream.of(
                        key.sql() + " is null",
                        dialect.misfits(key),
                        isText(key) ? "trim(" + key.sql() + ") is null or trim(" + key.sql() + ") = ''" : null)
                .filter(Objects::nonNull)
                .collect(joining(" or ", "(", ")"));
        return table.scan(List.of(
                touched.between(
                        main.from + " where case when " + keyless + " then 0 else 1 end = 1 and " + key.sql()
                                + " in (select shortlist_key from (",
                        ") shortlist_touched)"),
                new Sql(main.from + " where " + keyless)));
    }

    @Override
    public Optional<Dataset<Row>> keysSince(Watermark watermark) {
        return keysOutside(watermark)
                .map(keys -> table.scan(List.of(keys.between(
                        "(select distinct shortlist_key " + main.column(keyName).sql() + " from (",
                        ") shortlist_touched) shortlist_keys"))));
    }

    private Optional<Sql> keysInside(Watermark watermark) {
        return Optional.ofNullable(changes.updated())
                .map(updated -> keys(main, keyName, since(timeColumn(main, updated), watermark)));
    }

    private Optional<Sql> keysOutside(Watermark watermark) {
        if (changes.log() != null) {
            return Optional.of(keys(
                    describe(changes.log()),
                    changes.logKey(),
                    log().since(watermark, Long.parseLong(changes.overlap()))));
        }
        String at = changes.deletedAt();
        return deleted()
                .map(deleted -> keys(
                        deleted,
                        changes.deletedKey(),
                        at == null ? Sql.TRUE : since(timeColumn(deleted, at), watermark)));
    }

    private Sql keys(Described from, @Nullable String key, Sql where) {
        String column = from.column(requireNonNullElse(key, keyName)).sql();
        return where.between("select " + column + " shortlist_key from " + from.from + " where ", "");
    }

    private Sql since(JdbcColumn column, Watermark watermark) {
        OffsetDateTime start = Instant.EPOCH
                .plus(watermark.position(), ChronoUnit.MICROS)
                .minus(Ages.parse(changes.overlap()))
                .atOffset(ZoneOffset.UTC);
        Object bound = switch (column.kind()) {
            case DATE -> start.toLocalDate();
            case LOCAL_TIME -> start.toLocalDateTime();
            case ZONED_TIME -> start;
            case ANY_AS_DATE -> start.truncatedTo(ChronoUnit.DAYS).toEpochSecond();
            default -> start.toEpochSecond();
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
                    + " is not a date or timestamp in the database, so it cannot show when a row changed. Name a date"
                    + " or timestamp column.");
        }
        return column;
    }

    /** The earliest or latest moment of a column that is not past the database's clock. */
    private Optional<Long> moment(String function, Described from, String name) {
        JdbcColumn column = timeColumn(from, name);
        String moment = dialect.moment(column.sql());
        String bound = column.selected(function + "(" + moment + ")");
        String past = moment + " <= " + dialect.moment("current_timestamp");
        Sql query = new Sql("select " + bound + " from " + from.from + " where " + past);
        return table.read(
                connection -> query.one(connection, dialect, row -> Optional.ofNullable(micros(column, row))));
    }

    private Optional<Long> size(Described from) {
        return table.number("select count(*) from " + from.from);
    }

    private static boolean isText(JdbcColumn key) {
        return key.kind() == JdbcColumn.Kind.TEXT
                || key.kind() == JdbcColumn.Kind.PADDED
                || key.kind() == JdbcColumn.Kind.ANY_AS_TEXT;
    }

    /** Describes the table of deleted keys, and checks its key column so that a misspelling fails the first run and not the second. */
    private Optional<Described> deleted() {
        Optional<Described> deleted = Optional.ofNullable(changes.deleted()).map(this::describe);
        deleted.ifPresent(keys -> keys.column(requireNonNullElse(changes.deletedKey(), keyName)));
        return deleted;
    }

    private ChangeLog log() {
        Described log = describe(requireNonNull(changes.log()));
        log.column(requireNonNullElse(changes.logKey(), keyName));
        JdbcColumn column = log.column(requireNonNull(changes.sequence()));
        if (!(column.type() instanceof LongType)
                && !(column.type() instanceof DecimalType whole && whole.scale() == 0)
                && column.kind() != JdbcColumn.Kind.DIGITS) {
            throw ShortlistException.invalid("The column " + Names.quote(column.name()) + " of " + log.title
                    + " does not hold whole numbers, so it cannot be the change log's sequence. Name an"
                    + " integer column.");
        }
        return new ChangeLog(table, dialect, log.from, log.columns, column.sql());
    }

    private Described describe(String name) {
        return new Described("table " + name, name, table.describe(name, names -> Map.of()));
    }
}
