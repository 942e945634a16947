package dev.shortlist.segment;

import dev.shortlist.source.Sources;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Spark;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** A quick look at a source, for whoever is about to write a filter on it. */
public record SourcePreview(Sources sources) {
    private static final int ROWS = 10;

    /**
     * The columns of a source.
     *
     * @param rows its first rows as text; null if they were not asked for
     */
    public record Sample(
            String source,
            List<TypedColumn> columns,
            @Nullable List<List<@Nullable String>> rows) {}

    /** A column that filters may use. */
    public record TypedColumn(String name, String type) {}

    /** @param unreadable the rows that a run would reject because the filter cannot judge them */
    public record Count(String source, long matched, long unreadable) {}

    public Sample columns(String source) {
        try (Table table = sources.openWhole(sources.resolve(source))) {
            return new Sample(source, columns(table), null);
        }
    }

    /** The columns, and the first rows as text. */
    public Sample sample(String source) {
        try (Table table = sources.openWhole(sources.resolve(source))) {
            // A reader that is not asked for its read errors fails on a broken row.
            Column[] cells = Stream.concat(
                            table.columns().stream()
                                    .map(name -> functions.left(
                                            Spark.column(name).cast(DataTypes.StringType), functions.lit(200))),
                            Stream.of(table.readError()))
                    .toArray(Column[]::new);
            return new Sample(
                    source,
                    columns(table),
                    table
                            .rows()
                            .where(sources.isNotErased(
                                            table, sources.definitions().get(source))
                                    .and(sources.namesNobodyErased(table)))
                            .select(cells)
                            .takeAsList(ROWS)
                            .stream()
                            .map(row -> IntStream.range(0, table.columns().size())
                                    .mapToObj(row::getString)
                                    .toList())
                            .toList());
        } catch (Exception e) {
            throw Spark.explain(e);
        }
    }

    /** How many rows pass a filter. */
    public Count count(String source, @Nullable String where) {
        try (Table table = sources.openWhole(sources.resolve(source))) {
            Filter.Bound filter = Filter.bind(where, table, LocalDate.now(ZoneOffset.UTC));
            Row counts = table.rows()
                    .where(filter.candidates()
                            .and(sources.isNotErased(
                                    table, sources.definitions().get(source))))
                    .agg(functions.count_if(filter.readError().isNull()), functions.count(filter.readError()))
                    .first();
            return new Count(source, counts.getLong(0), counts.getLong(1));
        } catch (Exception e) {
            throw Spark.explain(e);
        }
    }

    private static List<TypedColumn> columns(Table table) {
        return table.columns().stream()
                .map(name -> new TypedColumn(
                        name,
                        table.type(name) instanceof StringType
                                ? "text"
                                : table.type(name).simpleString()))
                .toList();
    }
}
