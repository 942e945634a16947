package dev.shortlist.campaign.layout;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.Variant;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.erasure.ErasedKeys;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a layout's seeds: people of the sender's own, who get every file's message to see that it arrives.
 *
 * @param columns by the heading of each column of the layout that the source fills, its place in a row
 */
record Seeds(StructType schema, List<Row> rows, Map<String, Integer> columns) {
    static final Seeds NONE = new Seeds(new StructType(), List.of(), Map.of());

    /** No rule is applied to seeds, so they must not be a way to send a second list. */
    private static final int MAX_ROWS = 1000;

    /**
     * @param wanted by heading, the name of the column that fills it for customers; the source may have either
     * @param keyHeadings those that hold the key, which the source's own key fills too
     */
    static Seeds read(
            ScoringEngine engine,
            String source,
            Map<String, String> wanted,
            Set<String> keyHeadings,
            ErasedKeys erased) {
        return Lookup.using(
                engine,
                source,
                table -> table.read(() -> {
                    Map<String, Integer> places = new LinkedHashMap<>();
                    List<Column> cells = new ArrayList<>();
                    wanted.forEach((heading, column) -> Stream.concat(
                                    Stream.of(heading, column)
                                            .map(name -> Names.matches(name, table.columns()))
                                            .filter(found -> found.size() == 1)
                                            .map(found -> found.get(0)),
                                    Stream.ofNullable(table.key())
                                            .filter(key ->
                                                    keyHeadings.contains(heading) && !key.equals(Table.ROW_NUMBER)))
                            .findFirst()
                            .ifPresent(found -> {
                                places.put(heading, cells.size());
                                cells.add(Spark.column(found)
                                        .cast(Field.of(found, table.type(found)).sparkType())
                                        .as("seed_" + cells.size()));
                            }));
                    if (cells.isEmpty()) {
                        throw ShortlistException.invalid(
                                "Its seeds would be blank. Name its columns like the layout's: "
                                        + Names.list(wanted.keySet()) + ".");
                    }
                    Dataset<Row> seeds = table.rows().select(cells.toArray(Column[]::new));
                    List<Row> rows = new ArrayList<>(seeds.takeAsList(MAX_ROWS + 1));
                    if (rows.size() > MAX_ROWS) {
                        throw ShortlistException.tooLarge(String.format(
                                Locale.ROOT,
                                "It has more than %,d rows, which is the limit for seeds. Name a smaller source.",
                                MAX_ROWS));
                    }
                    rows.removeIf(row -> keyHeadings.stream()
                            .map(places::get)
                            .anyMatch(place -> place != null && erased.contains(row.get(place))));
                    rows.sort(Comparator.comparing(row -> row.mkString("\0")));
                    return new Seeds(seeds.schema(), rows, places);
                }));
    }

    /** Null unless it fills that column. */
    @Nullable
    StructField fieldOf(String heading) {
        Integer place = columns.get(heading);
        return place == null ? null : schema.fields()[place];
    }

    /**
     * Each seed once for each of the variants, with its {@code offer}, its {@code cell}, and a {@code rank} after every
     * customer's.
     */
    Dataset<Row> dataset(SparkSession session, Collection<Variant> variants) {
        List<Row> all = new ArrayList<>();
        for (Variant variant : variants) {
            for (Row row : rows) {
                Stream<Object> cells = IntStream.range(0, row.size()).mapToObj(row::get);
                all.add(RowFactory.create(Stream.concat(
                                cells, Stream.of(variant.offer(), variant.cell(), Long.MAX_VALUE / 2 + all.size()))
                        .toArray()));
            }
        }
        return session.createDataFrame(
                all,
                schema.add(Release.OFFER, DataTypes.StringType)
                        .add(Release.CELL, DataTypes.StringType)
                        .add("rank", DataTypes.LongType));
    }
}
