package dev.shortlist.campaign.layout;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.shortlist.Names;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.definition.FileGroup;
import dev.shortlist.campaign.definition.Layout;
import dev.shortlist.campaign.definition.LayoutColumn;
import dev.shortlist.campaign.definition.Variant;
import dev.shortlist.campaign.history.Recipients;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.export.ListFile;
import dev.shortlist.storage.Block;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowSource;
import dev.shortlist.storage.RowWriter;
import dev.shortlist.storage.StoredRows;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/**
 * Arranges a release's recipients and seed addresses (the sender's own staff) in the columns and files of its export layout. The executors
 * write the files to the workspace, each in rank order.
 */
public final class LaidOutList {
    /** @param warnings the warnings about the seed addresses (the sender's own staff) */
    public record Result(List<ListFile> files, List<String> warnings) {}

    /** Writes rows to one new Parquet file for each file of the list that gets any. */
    private record Writer(Folder folder, String directory, List<OutputColumn> columns, Map<Variant, Integer> fileOf)
            implements Serializable {
        /** The columns as they are stored. Headings are users' text, so they are numbered instead. */
        List<Field> fields() {
            return IntStream.range(0, columns.size())
                    .mapToObj(i -> columns.get(i).field().named("column_" + i))
                    .toList();
        }

        /** @param content passes on each row with its offer and test cell */
        Map<Integer, StoredRows.Part> write(
                Consumer<BiConsumer<Variant, Function<OutputColumn, @Nullable Object>>> content) {
            Map<Integer, RowWriter> files = new HashMap<>();
            @Nullable Object[] row = new Object[columns.size()];
            try {
                content.accept((variant, cells) -> {
                    Arrays.setAll(row, i -> cells.apply(columns.get(i)));
                    files.computeIfAbsent(requireNonNull(fileOf.get(variant)), unused -> open())
                            .write(row);
                });
            } finally {
                files.values().forEach(RowWriter::close);
            }
            return new HashMap<>(Maps.transformValues(files, RowWriter::part));
        }

        private RowWriter open() {
            return new RowWriter(
                    folder, directory + "/" + UUID.randomUUID() + ".parquet", StoredRows.stored(fields()), 0);
        }
    }

    private final Audience audience;
    private final Candidates candidates;
    private final FileGroup group;
    private final Layout layout;
    private final List<Variant> variants;
    private final List<Lookup> lookups;
    private final List<String> own;

    /** Where the test cell is in a row of the audience. The offer, if there is one, comes just before it. */
    private final int cellPlace;

    /** @param recipients the recipients who are in the group's files; each of them who lacks a row in one of the look-ups is left out */
    public LaidOutList(
            ScoringEngine engine,
            Release release,
            FileGroup group,
            Candidates candidates,
            Recipients recipients,
            List<Lookup> lookups) {
        this.candidates = candidates;
        this.lookups = lookups;
        audience = Audience.of(engine, release, recipients);
        own = release.columns(engine);
        cellPlace = audience.added().size();
        this.group = group;
        layout = group.layout();
        variants = group.variants();
    }

    public Result write(Seeds seeds, String directory) {
        List<OutputColumn> columns = layout.columnsFor(own).entrySet().stream()
                .map(column -> bind(column.getKey(), column.getValue()))
                .map(column -> seeds.placeFor(column.field().name())
                        .map(place -> column.filledBy(seeds.fields(), place))
                        .orElse(column))
                .toList();
        // A seed address (the sender's own staff) gets the first offer and test cell of its file.
        Map<@Nullable String, Variant> firstByFile = new LinkedHashMap<>();
        variants.forEach(variant -> firstByFile.putIfAbsent(group.fileOf(variant), variant));
        List<@Nullable String> names = new ArrayList<>(firstByFile.keySet());
        Folder folder = audience.scores().folder();
        Writer writer = new Writer(
                folder, directory, columns, Maps.toMap(variants, variant -> names.indexOf(group.fileOf(variant))));

        List<Map<Integer, StoredRows.Part>> parts = new ArrayList<>(writeCustomers(writer));
        parts.add(writer.write(out -> firstByFile
                .values()
                .forEach(variant ->
                        seeds.rows().forEach(seed -> out.accept(variant, column -> column.ofSeed(seed, variant))))));

        List<Field> fields = Lists.transform(columns, OutputColumn::field);
        int keyColumn = Iterables.indexOf(columns, column -> column.place() == 0);
        List<ListFile> files = new ArrayList<>();
        for (String name : names) {
            StoredRows stored = new StoredRows(
                    writer.fields(),
                    parts.stream()
                            .map(part -> part.get(files.size()))
                            .filter(Objects::nonNull)
                            .toList());
            RowSource rows =
                    new RowSource.FromReader(fields, keyColumn, stored.parts().size(), stored.in(folder)::read);
            files.add(new ListFile(
                    name, rows, layout.csv(), stored.count(), seeds.rows().size()));
        }
        return new Result(files, warnings(seeds));
    }

    private List<Map<Integer, StoredRows.Part>> writeCustomers(Writer writer) {
        JavaRDD<List<byte[][]>> lookedUp = candidates.partitions().map(unused -> List.of());
        for (Lookup lookup : lookups) {
            lookedUp = lookedUp.zip(lookup.rows())
                    .map(part -> Stream.concat(part._1().stream(), Stream.<byte[][]>of(part._2()))
                            .toList());
        }
        List<List<Field>> fields = lookups.stream().map(Lookup::fields).toList();
        Audience customers = audience;
        Candidates.Layout ranks = candidates.layout();
        int cell = cellPlace;
        boolean withOffers = variants.get(0).offer() != null;
        return candidates
                .partitions()
                .zip(lookedUp)
                .flatMap(part -> Audience.slices(ranks.firstRank(part._1()), ranks.lastRank(part._1())).stream()
                        .map(slice -> writer.write(out -> customers.forRanks(slice, (listed, rank) -> {
                            Variant variant = new Variant(
                                    withOffers ? (String) listed[cell - 1] : null, String.valueOf(listed[cell]));
                            withLookedUp(listed, (int) (rank - ranks.firstRank(part._1())), part._2(), fields)
                                    .ifPresent(row -> out.accept(variant, column -> column.ofCustomer(row, variant)));
                        })))
                        .iterator())
                .collect();
    }

    /** Returns a row of the audience followed by the cells of each look-up, or empty if one of them has no row for the customer. */
    private static Optional<@Nullable Object[]> withLookedUp(
            @Nullable Object[] listed, int position, List<byte[][]> lookedUp, List<List<Field>> fields) {
        List<@Nullable Object> row = new ArrayList<>(Arrays.asList(listed));
        for (int lookup = 0; lookup < fields.size(); lookup++) {
            byte[] packed = lookedUp.get(lookup)[position];
            if (packed == null) {
                return Optional.empty();
            }
            ByteBuffer cells = Block.reader(packed, 0, packed.length);
            fields.get(lookup).forEach(field -> row.add(Block.readCell(field, cells)));
        }
        return Optional.of(row.toArray());
    }

    private OutputColumn bind(String heading, LayoutColumn column) {
        if (column instanceof LayoutColumn.Constant constant) {
            return OutputColumn.ofText(heading, variants, variant -> constant.constant());
        } else if (column instanceof LayoutColumn.Code codes) {
            return OutputColumn.ofText(
                    heading, variants, variant -> codes.of(variant).orElseThrow());
        }
        LayoutColumn.Reference reference = (LayoutColumn.Reference) column;
        int place = own.size();
        for (Lookup lookup : lookups) {
            for (Field field : lookup.fields()) {
                if (lookup.source().equals(reference.source()) && field.name().equals(reference.column())) {
                    return OutputColumn.at(field.named(heading), place);
                }
                place++;
            }
        }
        int listed = own.indexOf(reference.among(own));
        if (listed == cellPlace || (listed == cellPlace - 1 && variants.get(0).offer() != null)) {
            return OutputColumn.ofText(
                    heading,
                    variants,
                    variant -> listed == cellPlace ? variant.cell() : requireNonNull(variant.offer()));
        }
        return OutputColumn.at(audience.fields().get(listed).named(heading), listed);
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
