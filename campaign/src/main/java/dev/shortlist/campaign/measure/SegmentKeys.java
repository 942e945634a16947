package dev.shortlist.campaign.measure;

import dev.shortlist.campaign.definition.Entities;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.segment.Filter;
import dev.shortlist.segment.SegmentDefinition;
import dev.shortlist.source.KeyColumn;
import dev.shortlist.source.Source;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.SortedFiles;
import dev.shortlist.storage.StoredRows;
import java.util.List;
import java.util.UUID;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/**
 * The distinct keys of a segment as it is now, as text. They are copied to the workspace, and deleted when this object is closed.
 *
 * @param entity what the keys identify, such as customer or household
 */
record SegmentKeys(ScoringEngine engine, String directory, StoredRows keys, String entity) implements AutoCloseable {

    static SegmentKeys read(ScoringEngine engine, String name) {
        SegmentDefinition segment = engine.segments().get(name);
        Source source = engine.sources().resolve(segment.source());
        String directory = Releases.DIRECTORY + "/" + UUID.randomUUID();
        try (Table table = engine.sources().openWhole(source)) {
            return table.read(() -> {
                String entity = table.entity(source.definition());
                Entities.requireKeyed("Segment " + name, entity);
                Filter.Bound filter =
                        Filter.bind(segment.where(), table, engine.catalog().today());
                Column key = KeyColumn.of(table, table.requireKey()).cast(DataTypes.StringType);
                Dataset<Row> keys = table.rows()
                        .where(filter.passes().and(engine.sources().isNotErased(table, source.definition())))
                        .select(
                                key.as(StoredRows.KEY),
                                functions.lit(0).as("file"),
                                table.readError().as("error"))
                        .where(functions.col(StoredRows.KEY).isNotNull())
                        // Asking for the read errors keeps the reader from failing on a broken row, whose key may well
                        // be whole.
                        .groupBy(StoredRows.KEY, "file")
                        .agg(functions.max("error"));
                List<Field> fields = List.of(new Field(table.requireKey(), Field.Type.TEXT));
                SortedFiles files = new SortedFiles(engine.folder(), directory, fields);
                return new SegmentKeys(engine, directory, files.write(keys, 1).get(0), entity);
            });
        } catch (Exception e) {
            engine.folder().delete(directory);
            throw Spark.explain(e);
        }
    }

    Dataset<Row> dataset() {
        return engine.dataset(keys);
    }

    @Override
    public void close() {
        engine.folder().delete(directory);
    }
}
