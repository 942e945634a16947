package dev.shortlist.campaign.measure;

import static dev.shortlist.Texts.formatted;
import static java.util.Objects.requireNonNull;

import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Problems;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.Entities;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.key.Keys;
import dev.shortlist.model.Reject;
import dev.shortlist.segment.Filter;
import dev.shortlist.source.CellType;
import dev.shortlist.source.KeyColumn;
import dev.shortlist.source.ReadError;
import dev.shortlist.source.Source;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.StoredRows;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;

/** A source of outcomes, read once and summed for each key. A customer with no row in it did not respond. */
final class Outcomes implements AutoCloseable {
    /** The columns that {@link #joinedTo} adds. Treated is null where it is not known. */
    static final String RESPONSES = "_responses";

    static final String VALUE = "_value";
    static final String TREATED = "_treated";

    private static final String KEY = "_outcome_key";

    /** Money is added up exactly, so that a total does not depend on the order of the rows. */
    private static final CellType MONEY = CellType.parse("decimal(26,8)");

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
    record Window(String column, LocalDate first, LocalDate last) {}

    private final String source;
    private final Table table;
    private final Criteria criteria;
    private final Dataset<Row> byKey;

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
        Column value = functions.lit(0).cast(MONEY.sparkType());
        if (valueColumn != null) {
            value = table.type(valueColumn) instanceof NumericType
                    ? table.withDecimalFloats(valueColumn, Spark.column(valueColumn))
                            .try_cast(MONEY.sparkType())
                    : MONEY.convert(Spark.column(valueColumn).cast(DataTypes.StringType), table.format(valueColumn));
        }
        Window window = criteria.window;
        if (window != null) {
            Column date = table.dates(window.column);
            readErrors.add(functions.when(responds, readErrorOf(window.column, date, "is not a date")));
            Column needsDate = criteria.response == null ? value.notEqual(0) : responds;
            readErrors.add(functions.when(needsDate.and(date.isNull()), ReadError.prefix(window.column, "is missing")));
            responds = responds.and(date.between(window.first, window.last));
        }
        if (valueColumn != null) {
            readErrors.add(functions.when(responds, readErrorOf(valueColumn, value, "is not a number")));
        }
        Column readError = functions.coalesce(readErrors.toArray(Column[]::new));
        Column counts = responds.and(readError.isNull());
        Column countedValue = functions.when(functions.col("counts"), functions.col("value"));
        byKey = table.rows()
                .where(engine.sources()
                        .isNotErased(table, engine.sources().definitions().get(source)))
                .select(
                        requireNonNull(key).cast(DataTypes.StringType).as(KEY),
                        counts.as("counts"),
                        value.as("value"),
                        treated.passes().as("treated"),
                        readError.as("read_error"))
                .groupBy(KEY)
                .agg(
                        functions.count_if(functions.col("counts")).as(RESPONSES),
                        functions.sum(countedValue).as(VALUE),
                        functions.max("treated").as(TREATED),
                        functions.count(functions.lit(1)).as("_rows"),
                        functions.count("read_error").as("_unreadable"),
                        functions.min("read_error").as("_read_error"))
                .persist(StorageLevel.MEMORY_AND_DISK());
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

    /** Returns the customers with their outcome columns added. A customer with no outcomes gets 0 responses and a value of 0. */
    Dataset<Row> joinedTo(Dataset<Row> customers) {
        return customers
                .join(byKey.select(KEY, RESPONSES, VALUE, TREATED), matches(), "left")
                .withColumn(RESPONSES, functions.coalesce(functions.col(RESPONSES), functions.lit(0L)))
                .withColumn(VALUE, functions.coalesce(functions.col(VALUE), functions.lit(0)))
                .drop(KEY);
    }

    /** Replaces the value column of customers who are already joined to their outcomes: a responder gets {@code value}, and anyone else 0. */
    static Dataset<Row> valuedAt(Column value, Dataset<Row> customers) {
        Column earned = functions.when(functions.col(RESPONSES).gt(0), value).otherwise(0);
        return customers.withColumn(VALUE, earned.cast(MONEY.sparkType()));
    }

    /**
     * Accounts for every row, and refuses outcomes that would mislead.
     *
     * @param whom how a message refers to the customers
     */
    OutcomeCounts account(Dataset<Row> customers, String whom, List<String> warnings) {
        Column key = functions.col(KEY);
        Row all = byKey.agg(
                        total(functions.col("_rows")),
                        functions.count(key),
                        total(functions.when(key.isNull(), functions.col("_rows"))),
                        total(functions.col("_unreadable")),
                        functions.min("_read_error"))
                .first();
        long rows = all.getLong(0);
        long keys = all.getLong(1);
        long unreadable = all.getLong(3);
        if (keys == 0) {
            throw ShortlistException.invalid("There are no outcomes: " + table.title()
                    + " has no row with a key. Check that it has been loaded.");
        }
        if (unreadable > 0) {
            Reject example = ReadError.toReject(all.getString(4));
            String trouble = formatted(
                    "%,d of the %,d rows of %s cannot be read, for example because %s %s.",
                    unreadable, rows, table.title(), Names.shorten(example.field()), example.reason());
            if (100 * unreadable > rows) {
                throw ShortlistException.invalid(
                        trouble + " The limit is 1%. Fix them, or set date_format, decimal or missing on the source.");
            }
            warnings.add(trouble + " They count as no response.");
        }
        Row strays = byKey.where(key.isNotNull())
                .join(customers, matches(), "left_anti")
                .agg(functions.count(key), total(functions.col("_rows")), functions.min(key), functions.max(key))
                .first();
        List<String> examples = Stream.of(strays.getString(2), strays.getString(3))
                .filter(Objects::nonNull)
                .distinct()
                .map(Names::shorten)
                .toList();
        long unmatched = strays.getLong(0);
        if (unmatched == keys) {
            throw ShortlistException.invalid(Message.of("No key of " + table.title() + ", such as ")
                    .thenValue(examples.get(0))
                    .then(", is in " + whom
                            + ". Check the source's key; it may be spelled another way, as 00123 for 123."));
        }
        if (unmatched > 0) {
            checkSpelling(customers, keys - unmatched, whom, warnings);
        }
        return new OutcomeCounts(
                rows,
                keys,
                keys - unmatched,
                unmatched,
                strays.getLong(1),
                all.getLong(2),
                unreadable,
                examples,
                source);
    }

    /** Looks for keys that match only loosely, such as 123 for 00123, since those responders would count as non-responders. Over 1% is an error. */
    private void checkSpelling(Dataset<Row> customers, long matched, String whom, List<String> warnings) {
        Dataset<Row> known = byKey.select(KEY).where(functions.col(KEY).isNotNull());
        long respelled = customers
                .join(known, matches(), "left_anti")
                .select(Keys.loose(functions.col(StoredRows.KEY).cast(DataTypes.StringType)))
                .intersect(known.join(customers, matches(), "left_anti").select(Keys.loose(functions.col(KEY))))
                .count();
        String trouble = formatted(
                "%,d keys of %s differ from those of %s only in letter case, leading zeros or the like, as 123 from 00123.",
                respelled, table.title(), whom);
        if (100 * respelled > matched) {
            throw ShortlistException.invalid(trouble + " Their responses would be lost. Spell the keys alike.");
        } else if (respelled > 0) {
            warnings.add(trouble + " These keys match no customer, so their responses are not counted.");
        }
    }

    private static Column total(Column counts) {
        return functions.coalesce(functions.sum(counts), functions.lit(0L));
    }

    private static Column matches() {
        return StoredRows.keyText().equalTo(functions.col(KEY));
    }

    /** Returns the read error of a cell that cannot be converted. A blank is no error, since non-responders' rows often have no date or value. */
    private Column readErrorOf(String column, Column converted, String reason) {
        Column cell =
                functions.trim(table.withoutMarkers(column, marker -> false).cast(DataTypes.StringType));
        return functions.when(converted.isNull().and(cell.notEqual("")), ReadError.prefix(column, reason));
    }

    @Override
    public void close() {
        byKey.unpersist();
    }
}
