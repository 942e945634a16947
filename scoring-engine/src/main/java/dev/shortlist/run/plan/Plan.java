package dev.shortlist.run.plan;

import static java.util.Objects.requireNonNull;

import dev.shortlist.Names;
import dev.shortlist.Problems;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.Result;
import dev.shortlist.model.Results;
import dev.shortlist.model.Scorer;
import dev.shortlist.model.ScoringModel;
import dev.shortlist.registry.InputBinding;
import dev.shortlist.registry.ModelFiles;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.run.store.SourceSpelling;
import dev.shortlist.run.store.SourceState;
import dev.shortlist.segment.Filter;
import dev.shortlist.segment.SegmentDefinition;
import dev.shortlist.source.KeyColumn;
import dev.shortlist.source.Sources;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.StoredRows;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A run that has been checked against its source and model, and has read no row yet.
 *
 * @param rows the key, the read error, each input, then each kept column
 * @param fields the key, the kept columns, then the kept outputs of the model
 * @param columns the source's columns that are read
 */
public record Plan(RunSpec spec, Table table, Scorer scorer, Dataset<Row> rows, List<Field> fields, Set<String> columns)
        implements AutoCloseable {
    public static final int KEY = 0;
    public static final int READ_ERROR = 1;
    public static final int FIRST_INPUT = 2;
    private static final String OUTPUT_PREFIX = SegmentDefinition.OUTPUT_PREFIX;

    public static Plan of(RunSpec spec, LocalDate today, Sources sources, ModelFiles files) {
        return of(spec, today, () -> sources.open(spec.source()), files);
    }

    public static Plan of(RunSpec spec, LocalDate today, Supplier<Table> open, ModelFiles files) {
        ScoringModel model = files.load(spec.sha256());
        Problems problems = new Problems();
        Result score = problems.attempt(() -> model.results().resolve(spec.rankBy()));
        if (score != null && !spec.options().reference()) {
            // Spark may still be starting, so this is the time to compile.
            model.scorer(new Scorer.Request(score, List.of()));
        }
        Table table = open.get();
        try {
            Column key = problems.attempt(() -> KeyColumn.of(table, table.requireKey()));
            Filter.Bound filter =
                    problems.attempt(() -> Filter.bind(spec.segment().where(), table, today));
            List<String> inputs = problems.attempt(
                    () -> InputBinding.bind(model.inputs(), spec.segment().map(), table, spec.modelTitle()));
            Kept kept = new Kept(table, model.results());
            spec.segment().keep().forEach(name -> problems.check(() -> kept.add(name)));
            problems.check(() -> kept.checkNames());
            problems.throwIfAny();

            List<Column> selected = new ArrayList<>(
                    List.of(requireNonNull(key), requireNonNull(filter).readError()));
            requireNonNull(inputs).forEach(column -> selected.add(Spark.column(column)));
            kept.columns.forEach(
                    field -> selected.add(Spark.column(field.name()).cast(field.sparkType())));
            Dataset<Row> rows = table.rows()
                    .where(filter.candidates())
                    .select(IntStream.range(0, selected.size())
                            .mapToObj(i -> selected.get(i).as("c" + i))
                            .toArray(Column[]::new));
            List<Field> fields = new ArrayList<>(
                    List.of(Field.of(kept.keyName(), rows.schema().fields()[0].dataType())));
            fields.addAll(kept.columns);
            fields.addAll(kept.outputs.values());
            Set<String> columns = new LinkedHashSet<>(inputs);
            columns.add(table.requireKey());
            columns.addAll(filter.columns());
            kept.columns.forEach(field -> columns.add(field.name()));
            Scorer.Request request = new Scorer.Request(requireNonNull(score), List.copyOf(kept.outputs.keySet()));
            return new Plan(
                    spec,
                    table,
                    spec.options().reference()
                            ? model.referenceScorer(request, "it was asked for")
                            : model.scorer(request),
                    rows,
                    fields,
                    columns);
        } catch (Exception e) {
            table.close();
            throw Spark.explain(e);
        }
    }

    public SourceSpelling spelling() {
        return SourceSpelling.of(
                table.format(),
                fields.stream().map(Field::name).filter(table.cells()::contains).toList());
    }

    public SourceState sourceState() {
        return new SourceState(
                table.entity(spec.source().definition()),
                table.snapshot().version().orElse(null));
    }

    public Plan onReference(String why) {
        return new Plan(spec, table, scorer.onReference(why), rows, fields, columns);
    }

    @Override
    public void close() {
        table.close();
    }

    /** What is stored beside the scores. A name is a column if there is one, and else an output of the model. */
    private static final class Kept {
        final Set<Field> columns = new LinkedHashSet<>();
        final Map<Result, Field> outputs = new LinkedHashMap<>();
        private final Table table;
        private final Results results;

        Kept(Table table, Results results) {
            this.table = table;
            this.results = results;
        }

        void add(String name) {
            boolean isColumn = !Names.matches(name, table.columns()).isEmpty();
            Optional<Result> output = isColumn
                    ? Optional.empty()
                    : name.startsWith(OUTPUT_PREFIX)
                            ? Optional.of(results.require(name.substring(OUTPUT_PREFIX.length())))
                            : results.find(name);
            if (output.isPresent()) {
                outputs.put(
                        output.get(),
                        new Field(
                                name,
                                switch (results.typeOf(output.get())) {
                                    case INTEGER -> Field.Type.INTEGER;
                                    case DOUBLE -> Field.Type.DOUBLE;
                                    case BOOLEAN -> Field.Type.BOOLEAN;
                                    default -> Field.Type.TEXT;
                                }));
            } else if (!table.column(name).equals(table.key())) {
                columns.add(Field.of(table.column(name), table.type(table.column(name))));
            }
        }

        String keyName() {
            return table.key() == null || Table.ROW_NUMBER.equals(table.key()) ? "row" : table.key();
        }

        void checkNames() {
            Set<String> taken = new HashSet<>(List.of("score", "rank", StoredRows.KEY));
            Stream.concat(
                            Stream.of(keyName()),
                            Stream.concat(columns.stream(), outputs.values().stream())
                                    .map(Field::name))
                    .forEach(name -> {
                        if (!taken.add(name.toLowerCase(Locale.ROOT))) {
                            throw ShortlistException.invalid(
                                    "The list would have two columns named " + Names.quote(name)
                                            + ", since it starts with the key, score and rank. Leave that one out, or rename it in the source.");
                        }
                    });
        }
    }
}
