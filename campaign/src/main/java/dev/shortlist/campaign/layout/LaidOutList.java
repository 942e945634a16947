package dev.shortlist.campaign.layout;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.shortlist.Names;
import dev.shortlist.campaign.definition.Layout;
import dev.shortlist.campaign.definition.LayoutColumn;
import dev.shortlist.campaign.definition.Variant;
import dev.shortlist.campaign.history.OfferFacts;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.export.ListFile;
import dev.shortlist.export.Manifest;
import dev.shortlist.export.OutgoingList;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.RowSource;
import dev.shortlist.storage.SortedFiles;
import dev.shortlist.storage.StoredRows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/**
 * Arranges a release's recipients and seed addresses (the sender's own staff) in the columns and files of its export layout. The
 * executors write the files to the workspace, each in rank order.
 */
public final class LaidOutList {
    /** @param warnings the warnings about the seed addresses (the sender's own staff) */
    public record Result(OutgoingList list, List<String> warnings) {}

    /** One column of the export file, with its value for a customer and for a seed address (the sender's own staff). */
    private record OutputColumn(Field field, Column customer, Column seed, boolean isKey) {
        static OutputColumn ofText(String heading, Column text) {
            return new OutputColumn(new Field(heading, Field.Type.TEXT), text, text, false);
        }

        static OutputColumn of(Field field, Column customer, boolean isKey) {
            return new OutputColumn(field, customer, functions.lit(null), isKey);
        }

        /** Returns this column with the values for seed addresses (the sender's own staff) taken from a field. If its type differs from the customers', the column becomes text. */
        OutputColumn filledBy(Field seeds) {
            Field common =
                    field.sparkType().equals(seeds.sparkType()) ? field : new Field(field.name(), Field.Type.TEXT);
            return new OutputColumn(common, customer, functions.col(seeds.name()), isKey);
        }
    }

    private record Rows(RowSource stored, List<Field> fields, int keyColumn) implements RowSource {
        @Override
        public int parts() {
            return stored.parts();
        }

        @Override
        public void read(int part, Consumer<@Nullable Object[]> action) {
            stored.read(part, action);
        }
    }

    private final ScoringEngine engine;
    private final Release release;
    private final Layout layout;
    private final List<Variant> variants;
    private final Map<String, Lookup> lookups;
    private final StoredRows scores;
    private final List<String> own;

    public LaidOutList(ScoringEngine engine, Release release, List<Lookup> lookups) {
        this.engine = engine;
        this.release = release;
        own = release.columns(engine);
        this.lookups = Maps.uniqueIndex(lookups, Lookup::source);
        layout = requireNonNull(release.frozen().campaign().layout());
        variants = release.frozen().campaign().variants();
        scores = release.candidates(engine).rows();
    }

    /** @param recipients the recipients' decisions; every recipient must have a row in every source that supplies columns of the export file */
    public Result write(Dataset<Row> recipients, Seeds seeds, Manifest.Subject subject, String directory) {
        List<OutputColumn> columns = layout.columnsFor(own).entrySet().stream()
                .map(column -> bind(column.getKey(), column.getValue()))
                .map(column ->
                        seeds.fieldOf(column.field.name()).map(column::filledBy).orElse(column))
                .toList();

        // A seed address (the sender's own staff) gets the first offer and test cell of its file.
        Map<@Nullable String, Variant> firstByFile = new LinkedHashMap<>();
        variants.forEach(variant -> firstByFile.putIfAbsent(layout.fileOf(variant), variant));
        List<@Nullable String> names = new ArrayList<>(firstByFile.keySet());
        Column file = byVariant(variant -> names.indexOf(layout.fileOf(variant)));

        Dataset<Row> seedRows = seeds.dataset(engine.spark().session(), firstByFile.values());
        Dataset<Row> sorted = select(customers(recipients), columns, OutputColumn::customer, file)
                .union(select(seedRows, columns, OutputColumn::seed, file))
                .orderBy("file", "rank")
                .drop("rank");
        List<Field> numbered = IntStream.range(0, columns.size())
                .mapToObj(i -> columns.get(i).field.named("column_" + i))
                .toList();
        List<StoredRows> stored = new SortedFiles(engine.folder(), directory, numbered).write(sorted, names.size());

        List<Field> fields = columns.stream().map(OutputColumn::field).toList();
        int keyColumn = Iterables.indexOf(columns, OutputColumn::isKey);
        List<ListFile> files = IntStream.range(0, names.size())
                .mapToObj(i -> new ListFile(
                        names.get(i),
                        new Rows(stored.get(i).in(engine.folder()), fields, keyColumn),
                        stored.get(i).count(),
                        seeds.rows().size()))
                .toList();
        return new Result(new OutgoingList(files, layout.csv(), subject), warnings(seeds));
    }

    private OutputColumn bind(String heading, LayoutColumn column) {
        if (column instanceof LayoutColumn.Constant constant) {
            return OutputColumn.ofText(heading, functions.lit(constant.constant()));
        } else if (column instanceof LayoutColumn.Code codes) {
            return OutputColumn.ofText(
                    heading, byVariant(variant -> codes.of(variant).orElseThrow()));
        }
        LayoutColumn.Reference reference = (LayoutColumn.Reference) column;
        if (reference.source() == null) {
            return ownColumn(heading, reference.among(own));
        }
        Field field = requireNonNull(lookups.get(reference.source())).fieldOf(reference.column());
        return OutputColumn.of(field.named(heading), Spark.column(field.name()), false);
    }

    private OutputColumn ownColumn(String heading, String name) {
        int place = scores.fields().stream().map(Field::name).toList().indexOf(name);
        if (place < 0) {
            return OutputColumn.ofText(heading, functions.col(name));
        }
        Field field = scores.fields().get(place).named(heading);
        if (place == Scores.SCORE || place == Scores.RANK) {
            String ofOffer = place == Scores.SCORE ? OfferFacts.SCORE : OfferFacts.RANK;
            return OutputColumn.of(
                    field, functions.col(release.frozen().selected().offers() > 0 ? ofOffer : scored(place)), false);
        }
        return OutputColumn.of(field, functions.col(scored(place)), place == 0);
    }

    /** Returns an alias for the run's column at this index, which cannot clash with the decisions' columns in a join. */
    private static String scored(int place) {
        return "scored_" + place;
    }

    private Dataset<Row> customers(Dataset<Row> recipients) {
        Dataset<Row> run = engine.dataset(scores)
                .toDF(IntStream.range(0, scores.fields().size())
                        .mapToObj(LaidOutList::scored)
                        .toArray(String[]::new));
        Dataset<Row> customers =
                recipients.join(run, functions.col(StoredRows.KEY).equalTo(functions.col(scored(0))));
        for (Lookup lookup : lookups.values()) {
            customers = lookup.addedTo(customers, engine);
        }
        return customers;
    }

    private Column byVariant(Function<Variant, Object> value) {
        return functions.coalesce(variants.stream()
                .map(variant -> {
                    Column ofCell = functions.col(Release.CELL).equalTo(variant.cell());
                    return functions.when(
                            variant.offer() == null
                                    ? ofCell
                                    : ofCell.and(functions.col(Release.OFFER).equalTo(variant.offer())),
                            value.apply(variant));
                })
                .toArray(Column[]::new));
    }

    private static Dataset<Row> select(
            Dataset<Row> rows, List<OutputColumn> columns, Function<OutputColumn, Column> value, Column file) {
        return rows.select(Stream.concat(
                        IntStream.range(0, columns.size())
                                .mapToObj(i -> value.apply(columns.get(i))
                                        .cast(columns.get(i).field.sparkType())
                                        .as("column_" + i)),
                        Stream.of(file.as("file"), functions.col("rank")))
                .toArray(Column[]::new));
    }

    private List<String> warnings(Seeds seeds) {
        if (layout.seeds() == null) {
            return List.of();
        } else if (seeds.rows().isEmpty()) {
            return List.of("Source " + layout.seeds()
                    + " is empty, or all its rows have opted out, so the list has no seeds.");
        }
        return seeds.blankHeadings().isEmpty()
                ? List.of()
                : List.of("The seed addresses are blank in " + Names.list(seeds.blankHeadings()) + ", since source "
                        + layout.seeds() + " has no such column.");
    }
}
