package dev.shortlist.campaign.measure;

import static dev.shortlist.Texts.formatted;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.shortlist.Names;
import dev.shortlist.Problems;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.Entities;
import dev.shortlist.campaign.join.Bucket;
import dev.shortlist.campaign.join.KeyJoin;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.campaign.join.RddCache;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Fields;
import dev.shortlist.model.Reject;
import dev.shortlist.segment.Filter;
import dev.shortlist.source.CellType;
import dev.shortlist.source.KeyColumn;
import dev.shortlist.source.ReadError;
import dev.shortlist.source.Source;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Cells;
import dev.shortlist.spark.Spark;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;

/** A source of outcomes, read once and summed for each key. A customer with no row in it did not respond. */
final class Outcomes implements AutoCloseable {
    /** The side of a join that holds the outcomes. */
    static final int SIDE = 0;

    private static final CellType MONEY = CellType.parse("decimal(" + Money.DIGITS + "," + Money.PLACES + ")");

    /**
     * Which rows count, and for how much.
     *
     * @param response the filter that marks a response; null if every row is a response
     * @param window null if rows of any date count
     */
    record Criteria(
            @Nullable String response,
            @Nullable String treated,
            @Nullable String value,
            @Nullable Window window) {}

    /** The days from {@code first} to {@code last}, inclusive, and the column that holds each row's date. */
    record Window(String column, LocalDate first, LocalDate last) {
        static final int DEFAULT_DAYS = 30;

        /** Reads the length of a window, or returns null if the request gives none. */
        static @Nullable Integer readDays(Fields fields) {
            return fields.integer("days", 1, 3660);
        }
    }

    private final String source;
    private final Table table;
    private final Criteria criteria;
    private final RddCache cache = new RddCache();
    private final KeyedRecords records;
    private final DateTally.@Nullable Counter dates;

    /** Reads and sums the outcomes, skipping the rows of erased customers. */
    Outcomes(ScoringEngine engine, String source, Table table, Criteria criteria) {
        this.source = source;
        this.table = table;
        this.criteria = criteria;
        LocalDate today = engine.catalog().today();
        Problems problems = new Problems();
        Column key = problems.attempt(() -> KeyColumn.of(table, table.requireKey()));
        Filter.Bound response = problems.attempt(() -> Filter.bind(criteria.response, table, today));
        Filter.Bound treated = problems.attempt(() -> Filter.bind(criteria.treated, table, today));
        String valueName = criteria.value;
        String valueColumn = valueName == null ? null : problems.attempt(() -> table.column(valueName));
        problems.throwIfAny();

        List<Column> readErrors = new ArrayList<>(List.of(
                functions.when(requireNonNull(response).candidates(), response.readError()),
                functions.when(requireNonNull(treated).candidates(), treated.readError())));
        Column responds = response.passes();
        Column value = valueColumn == null ? functions.lit(0.0) : amountIn(valueColumn);
        Window window = criteria.window;
        Column date = window == null ? functions.lit(0) : table.dates(window.column);
        if (window != null) {
            readErrors.add(functions.when(responds, readErrorOf(window.column, date, "is not a date")));
            Column needsDate = criteria.response == null ? value.notEqual(0) : responds;
            readErrors.add(functions.when(needsDate.and(date.isNull()), ReadError.prefix(window.column, "is missing")));
            responds = responds.and(date.between(window.first, window.last));
        }
        if (valueColumn != null) {
            readErrors.add(functions.when(responds, readErrorOf(valueColumn, value, "is not a number")));
        }
        Column readError = functions.coalesce(readErrors.toArray(Column[]::new));
        Column group = functions
                .when(treated.passes(), Outcome.TREATED)
                .when(functions.not(treated.passes()), Outcome.CONTROL);
        Dataset<Row> rows = table.rows()
                .where(engine.sources()
                        .isNotErased(table, engine.sources().definitions().get(source)))
                .select(requireNonNull(key), value, group.otherwise(Outcome.UNASSIGNED), responds, date, readError);
        boolean doubles = rows.schema().fields()[1].dataType() instanceof DoubleType;
        DateTally.Counter counter = window == null ? null : new DateTally.Counter(engine, window);
        dates = counter;
        records = KeyedRecords.read(
                rows,
                (row, payload) -> {
                    outcomeOf(row, doubles).writeTo(payload);
                    if (counter != null) {
                        counter.count(row, 4);
                    }
                },
                KeyJoin.combining((outcomes, payload) -> Outcome.of(outcomes).writeTo(payload)),
                cache::keep);
    }

    /** Opens a source of outcomes, checks that its keys are of this entity, and runs {@code work} on one snapshot of it. */
    static <T> T read(ScoringEngine engine, String name, String entity, Function<Table, T> work) {
        Source source = engine.sources().resolve(name);
        try (Table table = engine.sources().openWhole(source)) {
            return table.read(() -> {
                Entities.requireSame(
                        "Source " + name,
                        table.entity(source.definition()),
                        entity,
                        "Use outcomes keyed by " + entity + ", and set entity on their source to match.");
                return work.apply(table);
            });
        } catch (Exception e) {
            throw Spark.explain(e);
        }
    }

    /** Returns the period that was read. The criteria must have a window. */
    ReportPeriod period(LocalDate today) {
        Window window = requireNonNull(criteria.window);
        boolean provisional = !window.last.isBefore(today);
        return new ReportPeriod(
                window.first, window.last, provisional, criteria.response, window.column, criteria.value);
    }

    /** Returns the buckets of a join in which the outcomes are the first side. Throws if the outcomes are empty, or too many are unreadable. */
    JavaRDD<Bucket> joinedTo(List<KeyedRecords> others, List<String> warnings) {
        if (records.count() == 0) {
            throw ShortlistException.invalid("There are no outcomes: " + table.title()
                    + " has no row with a key. Check that it has been loaded.");
        }
        long rows = records.count() + records.keyless();
        long unreadable = records.errors().count();
        if (unreadable > 0) {
            Reject example = ReadError.toReject(records.errors().examples().get(0));
            String trouble = formatted(
                    "%,d of the %,d rows of %s cannot be read, for example because %s %s.",
                    unreadable, rows, table.title(), Names.shorten(example.field()), example.reason());
            if (100 * unreadable > rows) {
                throw ShortlistException.invalid(
                        trouble + " The limit is 1%. Fix them, or set date_format, decimal or missing on the source.");
            }
            warnings.add(trouble + " They count as no response.");
        }
        return KeyJoin.of(Lists.asList(records, others.toArray(KeyedRecords[]::new)));
    }

    /** Returns how many rows lie outside the window, or null if there is no window. */
    @Nullable
    WindowCounts aroundWindow(List<String> warnings) {
        return dates == null ? null : dates.total().checked(requireNonNull(criteria.window), table.title(), warnings);
    }

    KeyedRecords records() {
        return records;
    }

    String source() {
        return source;
    }

    String title() {
        return table.title();
    }

    /** Returns a column's amounts as decimals, or as doubles if they are stored so, which is quicker. An unusable amount is null. */
    private Column amountIn(String column) {
        Column stored = Spark.column(column);
        if (Table.isFloating(table.type(column))) {
            Column amount = table.withDecimalFloats(column, stored).cast(DataTypes.DoubleType);
            return functions.when(functions.abs(amount).lt(Money.LIMIT), amount);
        }
        return table.type(column) instanceof NumericType
                ? stored.try_cast(MONEY.sparkType())
                : MONEY.convert(stored.cast(DataTypes.StringType), table.format(column));
    }

    /** Converts one row of the outcomes. Its columns are the customer's key, the revenue, whether the customer was treated or a control, whether the row is a response, the date, and any read error. */
    private static Outcome outcomeOf(Cells row, boolean doubles) {
        Outcome outcome = new Outcome();
        outcome.rows = 1;
        outcome.group = row.getByte(2);
        outcome.responses = !row.isNull(3) && row.getBoolean(3) && row.isNull(5) ? 1 : 0;
        if (outcome.responses > 0 && !row.isNull(1)) {
            if (doubles) {
                outcome.value.add(row.getDouble(1));
            } else {
                outcome.value.add(row.getDecimal(1, Money.DIGITS, Money.PLACES));
            }
        }
        return outcome;
    }

    /** Returns the read error of a cell that cannot be converted. A blank is no error, since non-responders' rows often have no date or value. */
    private Column readErrorOf(String column, Column converted, String reason) {
        Column cell =
                functions.trim(table.withoutMarkers(column, marker -> false).cast(DataTypes.StringType));
        return functions.when(converted.isNull().and(cell.notEqual("")), ReadError.prefix(column, reason));
    }

    @Override
    public void close() {
        cache.close();
    }
}
