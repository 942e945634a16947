package dev.shortlist.campaign.measure;

import static dev.shortlist.Texts.formatted;

import com.google.common.collect.Iterables;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.campaign.join.RddCache;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.segment.Filter;
import dev.shortlist.segment.SegmentDefinition;
import dev.shortlist.source.AsOf;
import dev.shortlist.source.KeyColumn;
import dev.shortlist.source.Source;
import dev.shortlist.source.Table;
import dev.shortlist.source.TimeColumns;
import dev.shortlist.storage.Field;
import dev.shortlist.text.TextFormat;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/**
 * A segment's rows as of one day, with every column that its source offers.
 *
 * @param fields the key, and then the other columns
 * @param untyped by position, the format of each column whose text may stand for numbers, as in a CSV file
 */
record FeatureRows(KeyedRecords records, List<Field> fields, Map<Integer, TextFormat> untyped) {
    /** Reads the segment's rows at once. A row that has no key, or cannot be read, is counted and left out. */
    static FeatureRows read(
            ScoringEngine engine, SegmentDefinition segment, Source source, LocalDate day, RddCache cache) {
        try (Table table = engine.sources().openWhole(AsOf.source(source, day))) {
            return table.read(() -> {
                Column key = KeyColumn.of(table, table.requireKey());
                Filter.Bound filter = Filter.bind(segment.where(), table, day);
                List<Field> fields = new ArrayList<>(List.of(Field.of(
                        table.requireKey(),
                        table.rows().select(key).schema().fields()[0].dataType())));
                List<Column> cells = new ArrayList<>(
                        List.of(functions.when(filter.readError().isNull(), key)));
                Map<Integer, TextFormat> untyped = new HashMap<>();
                for (String name : Iterables.filter(table.columns(), name -> !name.equals(table.key()))) {
                    Field field = Field.of(name, table.type(name));
                    if (table.cells().contains(name)) {
                        untyped.put(fields.size(), table.format(name));
                    }
                    fields.add(field);
                    cells.add(new TimeColumns(table)
                            .withDays(name, table.withoutMarkers(name, marker -> false))
                            .cast(field.sparkType()));
                }
                cells.add(filter.readError());
                Dataset<Row> rows = table.rows()
                        .where(filter.candidates().and(engine.sources().isNotErased(table, source.definition())))
                        .select(cells.toArray(Column[]::new));
                KeyedRecords.Payload payload = (row, block) -> {
                    for (int at = 0; at < fields.size(); at++) {
                        block.addCell(fields.get(at), row, at);
                    }
                };
                return new FeatureRows(
                        KeyedRecords.read(rows, payload, KeyedRecords.Reduction.NONE, cache::keep), fields, untyped);
            });
        }
    }

    /** Throws if more than 1% of the segment's rows had to be left out, and adds a warning if a smaller share was left out. */
    void checkLeftOut(String subject, List<String> warnings) {
        long all = records.count() + records.keyless();
        String trouble =
                formatted("%,d of the %,d rows of %s have no key or cannot be read.", records.keyless(), all, subject);
        if (100 * records.keyless() > all) {
            throw ShortlistException.invalid(
                    trouble + " The limit is 1%. Score the segment to see its rejects, and fix them.");
        } else if (records.keyless() > 0) {
            warnings.add(trouble + " They are left out.");
        }
    }
}
