package dev.shortlist.reasons;

import com.google.common.primitives.Longs;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.model.Batch;
import dev.shortlist.model.InputBinding;
import dev.shortlist.model.Reject;
import dev.shortlist.model.Scorer;
import dev.shortlist.registry.BatchFeeder;
import dev.shortlist.run.store.Run;
import dev.shortlist.segment.Filter;
import dev.shortlist.source.AsOf;
import dev.shortlist.source.KeyColumn;
import dev.shortlist.source.ReadError;
import dev.shortlist.source.Source;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Cells;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Field;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** Reads one customer's current inputs from a run's source. */
record CurrentRow(ScoringEngine engine, Run run, Scorer scorer) {

    List<@Nullable String> inputsOf(String key) {
        Source source = source();
        try (Table table = engine.sources().openWhole(source)) {
            return table.read(() -> {
                if (!table.entity(source.definition()).equals(run.entity())) {
                    throw ShortlistException.conflict(
                            "The keys of " + source.title() + " no longer identify the same rows as in run " + run.id()
                                    + ", so the row cannot be found. Score the segment again.");
                }
                List<String> columns = InputBinding.bind(
                        scorer.inputs(),
                        run.spec().segment().map(),
                        table.inputColumns(),
                        "Model " + run.spec().modelTitle());
                Cells row = find(table, columns, key)
                        .orElseThrow(() -> ShortlistException.notFound(Names.quote(key) + " is no longer in "
                                + source.title() + ", and a run does not store its customers' inputs."));
                Batch batch = scorer.newBatch(table.formats(columns), 1);
                if (!row.isNull(columns.size())) {
                    batch.reject(0, ReadError.toReject(row.getString(columns.size())));
                }
                BatchFeeder.ofLeading(batch, table, columns).feed(row, 0);
                batch.score(1);
                Reject reject = batch.rejectOf(0);
                if (reject != null) {
                    throw ShortlistException.conflict("The row of " + Names.quote(key) + " has changed since run "
                            + run.id() + ", and now gets no score: " + reject.field() + " " + reject.reason() + ".");
                }
                return batch.inputsOf(0);
            });
        }
    }

    /** Returns the source under its current definition, since a redefined source may expose fewer columns than the run saw. */
    private Source source() {
        Source scored = run.spec().source();
        String name = scored.name();
        if (name == null) {
            return scored;
        }
        Source now = engine.sources().resolve(name);
        LocalDate asOf = run.spec().asOfDate();
        return asOf == null ? now : AsOf.source(now, asOf);
    }

    /**
     * Finds the row with this key, preferring a row in the segment if there are several. A plain comparison is tried
     * first, since a database can answer it from an index.
     */
    private Optional<Cells> find(Table table, List<String> columns, String key) {
        Column exact = KeyColumn.of(table, table.requireKey());
        Long number = Longs.tryParse(key);
        boolean whole = Field.of("key", table.type(table.requireKey())).type() == Field.Type.INTEGER;
        Column matches = whole && number != null
                ? exact.equalTo(number)
                : exact.cast(DataTypes.StringType).equalTo(key);
        Stream<Column> searches = table.type(table.requireKey()) instanceof StringType
                ? Stream.of(Spark.column(table.requireKey()).equalTo(key), matches)
                : Stream.of(matches);
        Column inSegment =
                Filter.bind(run.spec().segment().where(), table, run.today()).passes();
        Column[] cells = Stream.concat(
                        columns.stream().map(Spark::column),
                        Stream.of(table.readError(), inSegment.eqNullSafe(true).as("_in_segment")))
                .toArray(Column[]::new);
        return searches.flatMap(search ->
                        Cells.first(table.rows().where(search).select(cells).orderBy(functions.desc("_in_segment")), 1)
                                .stream())
                .findFirst();
    }
}
