package dev.shortlist.segment;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.json.Json;
import dev.shortlist.source.Sources;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Spark;
import java.time.LocalDate;
import java.time.ZoneOffset;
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

    public ObjectNode columns(String source) {
        try (Table table = sources.openWhole(sources.resolve(source))) {
            return columns(source, table);
        }
    }

    /** The columns, and the first rows as text. */
    public ObjectNode sample(String source) {
        try (Table table = sources.openWhole(sources.resolve(source))) {
            // A reader that is not asked for its read errors fails on a broken row.
            Column[] cells = Stream.concat(
                            table.columns().stream()
                                    .map(name -> functions.left(
                                            Spark.column(name).cast(DataTypes.StringType), functions.lit(200))),
                            Stream.of(table.readError()))
                    .toArray(Column[]::new);
            return columns(source, table)
                    .set(
                            "rows",
                            Json.tree(table.rows().select(cells).takeAsList(ROWS).stream()
                                    .map(row -> IntStream.range(
                                                    0, table.columns().size())
                                            .mapToObj(row::getString)
                                            .toList())
                                    .toList()));
        } catch (Exception e) {
            throw Spark.explain(e);
        }
    }

    /** How many rows pass a filter, and how many a run would reject because the filter cannot judge them. */
    public ObjectNode count(String source, @Nullable String where) {
        try (Table table = sources.openWhole(sources.resolve(source))) {
            Filter.Bound filter = Filter.bind(where, table, LocalDate.now(ZoneOffset.UTC));
            Row counts = table.rows()
                    .where(filter.candidates())
                    .agg(functions.count_if(filter.readError().isNull()), functions.count(filter.readError()))
                    .first();
            return Json.object()
                    .put("source", source)
                    .put("matched", counts.getLong(0))
                    .put("unreadable", counts.getLong(1));
        } catch (Exception e) {
            throw Spark.explain(e);
        }
    }

    private static ObjectNode columns(String source, Table table) {
        return Json.object()
                .put("source", source)
                .set(
                        "columns",
                        Json.array(table.columns().stream()
                                .map(name -> Json.object()
                                        .put("name", name)
                                        .put(
                                                "type",
                                                table.type(name) instanceof StringType
                                                        ? "text"
                                                        : table.type(name).simpleString()))));
    }
}
