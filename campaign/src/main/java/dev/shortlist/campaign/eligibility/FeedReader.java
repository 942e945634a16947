package dev.shortlist.campaign.eligibility;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.shortlist.Names;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.erasure.ErasedKeys;
import dev.shortlist.erasure.ErasedRows;
import dev.shortlist.key.KeyForms;
import dev.shortlist.key.Keys;
import dev.shortlist.segment.Filter;
import dev.shortlist.segment.SegmentDefinition;
import dev.shortlist.source.KeyColumn;
import dev.shortlist.source.Source;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Spark;
import dev.shortlist.text.TextFormat;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/**
 * The only reader of sources that exclude customers. It fails closed: a row that a filter cannot evaluate counts as matching, and
 * the read fails unless the whole source comes from one snapshot.
 *
 * @param keep caches the records on the executors for as long as they are needed
 */
record FeedReader(ScoringEngine engine, UnaryOperator<JavaRDD<KeyedRecords.Chunk>> keep) {
    /** Markers that other tools write for a lost value, such as #REF!. In a file format with real nulls they arrive as text, and count as no key. */
    private static final Object[] NO_KEY = Stream.concat(
                    TextFormat.CSV.missing().stream(),
                    Stream.of("#REF!", "#VALUE!", "#NAME?", "#NUM!", "#DIV/0!", "#NULL!"))
            .toArray();

    /** Whether a read covers the run's own source, every row of another source, or only a filtered part of another source. */
    enum Scope {
        RUN_SOURCE,
        ALL_ROWS,
        SOME_ROWS
    }

    /** A condition that selects a table's rows, and the int value to record for each selected row. */
    record Rows(Column counts, Column value) {}

    /**
     * @param entity what the keys identify, such as customer or household
     * @param sourceRows how many rows of the whole source have a key; null for the run's own source
     * @param erasedRows the normalised keys (123 for 00123) of the rows that erasures have removed from the source or segment that was read
     * @param unmatchableInputs the uploads of another entity that the source's SQL reads, and that erasures have removed rows from
     */
    record Feed(
            KeyedRecords records,
            String entity,
            @Nullable Long sourceRows,
            ErasedKeys erasedRows,
            List<String> unmatchableInputs) {
        /** Returns whether the source or segment that was read is empty and erasures have removed rows from it. */
        boolean isErased() {
            return records.count() == 0 && !erasedRows.isEmpty();
        }

        /** Returns the records, plus one with this value for each customer who matches a row that an erasure removed from this exclusion's source. */
        List<KeyedRecords> withErasedRows(Candidates candidates, @Nullable String matchOn, int value) {
            if (erasedRows.isEmpty()) {
                return List.of(records);
            }
            Table run = candidates.table();
            Column key = KeyColumn.of(run, matchOn == null ? run.requireKey() : run.column(matchOn));
            Column erased = functions.not(erasedRows.lacks(Keys.loose(key.cast(DataTypes.StringType))));
            return List.of(
                    records,
                    readValues(
                            candidates::keep,
                            run.rows().where(erased).select(key, functions.lit(value), run.readError())));
        }
    }

    /** Gives each row the value {@link Verdict#REMOVE} if it passes the filter, UNKNOWN if the filter cannot be evaluated, and otherwise 0. */
    Rows judgedBy(@Nullable String where, Table table) {
        Filter.Bound filter = Filter.bind(where, table, engine.catalog().today());
        Column member = filter.candidates().or(filter.passes().isNull());
        Column value = functions.when(filter.passes(), Verdict.REMOVE).when(member, Verdict.UNKNOWN);
        return new Rows(member, value.otherwise(0));
    }

    /**
     * Reads the keys of a segment's members.
     *
     * @param scored the run's source, if any. If the segment is on that source, rows without a key are skipped, since scoring
     *     rejected them, and rows that an erasure removed do not count as opt-outs.
     */
    Feed members(String segment, @Nullable Source scored) {
        SegmentDefinition definition = engine.segments().get(segment);
        boolean own = scored != null && definition.source().equals(scored.name());
        return read(
                engine.sources().resolve(definition.source()),
                own ? Scope.RUN_SOURCE : definition.where() == null ? Scope.ALL_ROWS : Scope.SOME_ROWS,
                table -> {
                    Rows members = judgedBy(definition.where(), table);
                    Column mayBeSomebody = KeyColumn.of(table, table.requireKey())
                            .isNotNull()
                            .or(table.readError().isNotNull());
                    return own ? new Rows(members.counts.and(mayBeSomebody), members.value) : members;
                });
    }

    /** Reads past contacts. Each value is a {@link PastContactEntry}. */
    Feed contacts(Settings.PastContacts past, LocalDate sendDate) {
        return read(
                engine.sources().resolve(past.source()),
                Scope.ALL_ROWS,
                table -> new Rows(functions.lit(true), PastContactEntry.of(table, past, sendDate)));
    }

    Feed read(Source source, Scope scope, Function<Table, Rows> choose) {
        try (Table table = engine.sources().openWhole(source)) {
            return table.read(() -> {
                Rows rows = choose.apply(table);
                Column key = KeyColumn.of(table, table.requireKey());
                Column readable = table.type(table.requireKey()) instanceof StringType
                        ? functions.when(functions.not(key.isin(NO_KEY)), key)
                        : key;

                KeyedRecords records = readValues(
                        keep,
                        table.rows()
                                .where(rows.counts)
                                .select(readable, rows.value.cast(DataTypes.IntegerType), table.readError()));
                String entity = table.entity(source.definition());
                List<String> unmatchable = source.inputs().stream()
                        .flatMap(input -> uploadsOf(input, other -> !other.equals(entity)))
                        .filter(upload -> !upload.looseKeys().isEmpty())
                        .map(ErasedRows::source)
                        .toList();
                if (scope == Scope.RUN_SOURCE) {
                    return new Feed(records, entity, null, ErasedKeys.NONE, unmatchable);
                }
                long sourceRows = scope == Scope.ALL_ROWS
                        ? records.count()
                        : table.rows()
                                .agg(
                                        functions.count(Spark.column(table.requireKey())),
                                        functions.count(table.readError()))
                                .first()
                                .getLong(0);
                List<ErasedKeys> erased = uploadsOf(source, entity::equals)
                        .map(ErasedRows::looseKeys)
                        .toList();
                return new Feed(records, entity, sourceRows, ErasedKeys.union(erased), unmatchable);
            });
        }
    }

    /** @param pairs rows of a key, an int and a read error */
    private static KeyedRecords readValues(UnaryOperator<JavaRDD<KeyedRecords.Chunk>> keep, Dataset<Row> pairs) {
        return KeyedRecords.read(
                pairs, (row, payload) -> payload.addInt(row.getInt(1)), KeyedRecords.Reduction.NONE, keep);
    }

    /** Returns the erased rows of a source and of each source that its SQL reads, limited to sources whose entity passes the test. */
    private Stream<ErasedRows> uploadsOf(Source source, Predicate<String> entity) {
        return Streams.stream(Traverser.forTree(Source::inputs).breadthFirst(source))
                .filter(each ->
                        each.name() != null && entity.test(each.definition().entity()))
                .map(each -> new ErasedRows(engine.folder(), requireNonNull(each.name())));
    }

    /** Returns the formats (such as lengths) of a column's values across a whole source. The key is used if the column is null or the source lacks it. */
    KeyForms formsIn(Source source, @Nullable String column) {
        try (Table table = engine.sources().openWhole(source)) {
            String name =
                    column == null || Names.matches(column, table.columns()).isEmpty()
                            ? table.requireKey()
                            : table.column(column);
            return table.read(() -> readValues(
                            UnaryOperator.identity(),
                            table.rows().select(KeyColumn.of(table, name), functions.lit(0), table.readError()))
                    .forms());
        }
    }

    /** Runs code that reads a rule's source or segment, and adds the rule's name to any error. */
    static <T> T forRule(String rule, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (Exception e) {
            throw Spark.explain(e)
                    .prefixed("The rule " + Names.quote(rule) + " cannot be applied, so there is no list. ");
        }
    }
}
