package dev.shortlist.run.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.shortlist.Names;
import dev.shortlist.Problems;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.InputBinding;
import dev.shortlist.model.Result;
import dev.shortlist.model.Results;
import dev.shortlist.model.Scorer;
import dev.shortlist.model.ScoringModel;
import dev.shortlist.registry.FormulaModel;
import dev.shortlist.registry.Models;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.run.store.SourceSpelling;
import dev.shortlist.run.store.SourceState;
import dev.shortlist.segment.Filter;
import dev.shortlist.segment.SegmentDefinition;
import dev.shortlist.source.KeyColumn;
import dev.shortlist.source.Table;
import dev.shortlist.storage.Field;
import java.time.Instant;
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
import org.apache.spark.sql.Column;

/**
 * A run that has been checked against its source and model, and has read no row yet.
 *
 * @param inputs the column for each input of the model
 * @param fields the key, then the source columns and model outputs to store beside the scores
 * @param columns all the source's columns that it reads
 */
public record Plan(
        RunSpec spec, Table table, Scorer scorer, List<String> inputs, List<Field> fields, Set<String> columns) {
    private static final String OUTPUT_PREFIX = SegmentDefinition.OUTPUT_PREFIX;

    static Plan of(RunSpec spec, LocalDate today, Table table, ScoringModel model, Models registry) {
        Problems problems = new Problems();
        Result score = problems.attempt(() -> model.results().resolve(spec.rankBy()));
        Column key = problems.attempt(() -> KeyColumn.of(table, table.requireKey()));
        Filter.Bound filter = problems.attempt(() -> Filter.bind(spec.segment().where(), table, today));
        List<String> otherModels = model instanceof FormulaModel
                ? registry.names().stream()
                        .filter(name -> !name.equals(spec.model()))
                        .toList()
                : List.of();
        List<String> inputs = problems.attempt(() -> InputBinding.bind(
                model.inputs(), spec.segment().map(), table.inputColumns(), "Model " + spec.modelTitle(), otherModels));
        Kept kept = new Kept(table, model.results());
        (spec.hasModel() ? spec.segment().keep() : withoutOutputs(spec.segment(), table, registry))
                .forEach(name -> problems.check(() -> kept.add(name)));
        problems.check(() -> kept.checkNames());
        problems.throwIfAny();

        List<Field> fields = new ArrayList<>(List.of(Field.of(
                kept.keyName(),
                table.rows().select(requireNonNull(key)).schema().fields()[0].dataType())));
        fields.addAll(kept.columns);
        fields.addAll(kept.outputs.values());
        Set<String> columns = new LinkedHashSet<>(requireNonNull(inputs));
        columns.add(table.requireKey());
        columns.addAll(requireNonNull(filter).columns());
        kept.columns.forEach(field -> columns.add(field.name()));
        Scorer.Request request = new Scorer.Request(requireNonNull(score), List.copyOf(kept.outputs.keySet()));
        Scorer scorer =
                spec.options().reference() ? model.referenceScorer(request, "it was asked for") : model.scorer(request);
        return new Plan(spec, table, scorer, inputs, fields, columns);
    }

    /** Returns what a run with no model keeps. A name that is neither a column nor any model's output stays, so that it is reported as missing. */
    private static List<String> withoutOutputs(SegmentDefinition segment, Table table, Models registry) {
        Set<String> outputs = registry.keepableOutputs();
        return segment.keptColumns().stream()
                .filter(name -> !Names.matches(name, table.columns()).isEmpty()
                        || Names.matches(name, outputs).isEmpty())
                .toList();
    }

    List<Field> keptColumns() {
        return fields.subList(1, fields.size() - scorer.kept().size());
    }

    public SourceSpelling spelling() {
        return SourceSpelling.of(
                table, fields.stream().map(Field::name).filter(table::has).toList());
    }

    public SourceState sourceState(Instant readAt) {
        return new SourceState(
                table.entity(spec.source().definition()),
                table.snapshot().version().orElse(null),
                readAt.toEpochMilli());
    }

    Plan onReference(String why) {
        return new Plan(spec, table, scorer.onReference(why), inputs, fields, columns);
    }

    /** The columns and model outputs that are stored beside the scores. If a name matches both, the source's column wins. */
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
                Field.Type type = switch (results.typeOf(output.get())) {
                    case INTEGER -> Field.Type.INTEGER;
                    case DOUBLE -> Field.Type.DOUBLE;
                    case BOOLEAN -> Field.Type.BOOLEAN;
                    default -> Field.Type.TEXT;
                };
                outputs.put(output.get(), new Field(name, type));
            } else if (!table.column(name).equals(table.key())) {
                columns.add(Field.of(table.column(name), table.type(table.column(name))));
            }
        }

        String keyName() {
            return table.key() == null || Table.ROW_NUMBER.equals(table.key()) ? "row" : table.key();
        }

        void checkNames() {
            Set<String> taken = new HashSet<>(SegmentDefinition.RESERVED);
            List<String> names = new ArrayList<>(List.of(keyName()));
            Iterables.concat(columns, outputs.values()).forEach(field -> names.add(field.name()));
            for (String name : names) {
                if (!taken.add(name.toLowerCase(Locale.ROOT))) {
                    throw ShortlistException.invalid(
                            "The list would have two columns named " + Names.quote(name)
                                    + ", counting the key, score and rank that every list starts with. Leave that column out of keep, or rename it in the source.");
                }
            }
        }
    }
}
