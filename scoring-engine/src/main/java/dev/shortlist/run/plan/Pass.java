package dev.shortlist.run.plan;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.shortlist.Problems;
import dev.shortlist.model.Scorer;
import dev.shortlist.model.ScoringModel;
import dev.shortlist.registry.Models;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.segment.Filter;
import dev.shortlist.source.KeyColumn;
import dev.shortlist.source.ReadError;
import dev.shortlist.source.Table;
import dev.shortlist.source.TimeColumns;
import dev.shortlist.spark.Spark;
import java.io.Serializable;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * One scan of a segment, shared by one or more runs with different models. Each run gets the same rows and rejects as
 * it would get alone.
 *
 * @param today what {@code current_date} means
 */
public record Pass(Table table, LocalDate today, List<Plan> plans) implements AutoCloseable {
    /** The position of the key in each row. */
    public static final int KEY = 0;

    /**
     * The positions of the columns, other than the key, that one run reads from each row.
     *
     * @param belongs the position of a flag that says whether the row belongs to this run; null if every row does
     */
    public record Positions(@Nullable Integer belongs, int readError, int[] inputs, int[] kept)
            implements Serializable {}

    /** The rows of a scan that several runs share, with each run's column positions in the order of the runs' plans. */
    public record Rows(Dataset<Row> dataset, List<Positions> positions) {
        /** Returns the positions of the columns that are model inputs in any of the runs. */
        public Set<Integer> inputs() {
            return positions.stream()
                    .flatMap(each -> Arrays.stream(each.inputs).boxed())
                    .collect(Collectors.toSet());
        }
    }

    /** @param specs the runs, which must all have the same segment and source */
    public static Pass of(List<RunSpec> specs, LocalDate today, Supplier<Table> open, Models registry) {
        List<ScoringModel> models =
                specs.stream().map(spec -> registry.files().load(spec.sha256())).toList();
        Problems problems = new Problems();
        // Spark may still be starting, so this is the time to compile.
        Streams.forEachPair(specs.stream(), models.stream(), (spec, model) -> {
            if (!spec.options().reference()) {
                problems.attempt(
                        () -> model.scorer(new Scorer.Request(model.results().resolve(spec.rankBy()), List.of())));
            }
        });
        Table table = open.get();
        try {
            List<Plan> plans = Streams.zip(
                            specs.stream(),
                            models.stream(),
                            (spec, model) -> problems.attempt(() -> Plan.of(spec, today, table, model, registry)))
                    .toList();
            problems.throwIfAny();
            return new Pass(table, today, plans);
        } catch (Exception e) {
            table.close();
            throw Spark.explain(e);
        }
    }

    /** The source's columns that any of the runs reads. */
    public Set<String> columns() {
        return plans.stream()
                .flatMap(plan -> plan.columns().stream())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    public @Nullable String where() {
        return plans.get(0).spec().segment().where();
    }

    public Rows rows() {
        Filter.Bound filter = Filter.bind(where(), table, today);
        Selected selected = new Selected();
        selected.add(KEY, KeyColumn.of(table, table.requireKey()));
        List<Positions> positions =
                plans.stream().map(plan -> positionsOf(plan, filter, selected)).toList();
        return new Rows(
                table.rows().where(filter.candidates()).select(selected.columns.toArray(Column[]::new)), positions);
    }

    /** A cell that cannot be read rejects its row only for the runs that need that cell. */
    private Positions positionsOf(Plan plan, Filter.Bound shared, Selected selected) {
        Set<String> foreign =
                Set.copyOf(Sets.filter(Sets.difference(columns(), plan.columns()), table::mayBeUnreadable));
        Filter.Bound own = foreign.isEmpty()
                ? shared
                : Filter.bind(where(), table, today, ReadError.without(table.readError(), foreign));
        return new Positions(
                foreign.isEmpty()
                        ? null
                        : selected.add(
                                List.of("belongs", foreign), own.candidates().eqNullSafe(true)),
                selected.add(foreign, own.readError()),
                plan.inputs().stream()
                        .mapToInt(column -> selected.add(column, Spark.column(column)))
                        .toArray(),
                plan.keptColumns().stream()
                        .mapToInt(field -> selected.add(
                                field,
                                new TimeColumns(table)
                                        .withDays(field.name(), Spark.column(field.name()))
                                        .cast(field.sparkType())))
                        .toArray());
    }

    /** Returns a copy of this scan's plan in which one run's model is scored by JPMML, the reference engine. */
    public Pass onReference(int plan, String why) {
        List<Plan> changed = new ArrayList<>(plans);
        changed.set(plan, plans.get(plan).onReference(why));
        return new Pass(table, today, changed);
    }

    @Override
    public void close() {
        table.close();
    }

    /** The columns of a row, each once however many runs need it. */
    private static final class Selected {
        final List<Column> columns = new ArrayList<>();
        private final Map<Object, Integer> positions = new HashMap<>();

        /** @param identity a key that is equal for columns with the same values, so that they are selected only once */
        int add(Object identity, Column column) {
            return positions.computeIfAbsent(identity, unused -> {
                columns.add(column.as("c" + columns.size()));
                return columns.size() - 1;
            });
        }
    }
}
