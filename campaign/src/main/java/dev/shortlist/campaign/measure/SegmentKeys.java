package dev.shortlist.campaign.measure;

import dev.shortlist.campaign.definition.Entities;
import dev.shortlist.campaign.join.KeyJoin;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.campaign.join.RddCache;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.segment.Filter;
import dev.shortlist.segment.SegmentDefinition;
import dev.shortlist.source.KeyColumn;
import dev.shortlist.source.Source;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Spark;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * The keys of a segment as it is now. A key may come more than once.
 *
 * @param key the key's column
 * @param entity what the keys identify, such as customer or household
 */
record SegmentKeys(KeyedRecords records, String key, String entity) {
    static SegmentKeys read(ScoringEngine engine, String name, RddCache cache) {
        SegmentDefinition segment = engine.segments().get(name);
        Source source = engine.sources().resolve(segment.source());
        try (Table table = engine.sources().openWhole(source)) {
            return table.read(() -> {
                String entity = table.entity(source.definition());
                Entities.requireKeyed("Segment " + name, entity);
                Filter.Bound filter =
                        Filter.bind(segment.where(), table, engine.catalog().today());
                Column key = KeyColumn.of(table, table.requireKey());
                Dataset<Row> members = table.rows()
                        .where(filter.passes()
                                .and(engine.sources().isNotErased(table, source.definition()))
                                .and(key.isNotNull()))
                        .select(key, table.readError());
                KeyedRecords records = KeyedRecords.read(
                        members, (row, payload) -> {}, KeyJoin.combining((rows, payload) -> {}), cache::keep);
                return new SegmentKeys(records, table.requireKey(), entity);
            });
        } catch (Exception e) {
            throw Spark.explain(e);
        }
    }
}
