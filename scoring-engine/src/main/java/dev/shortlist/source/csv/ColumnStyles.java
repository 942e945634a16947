package dev.shortlist.source.csv;

import com.google.common.collect.Maps;
import dev.shortlist.source.ReadError;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.spark.Spark;
import dev.shortlist.text.ColumnStyle;
import dev.shortlist.text.DateOrder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Detects a column's number and date style on first use. The first rows usually suffice. If they leave the order of day
 * and month ambiguous, as in a sorted file, the remaining rows are searched.
 */
final class ColumnStyles {
    private static final int TELLING_CELLS = 1000;

    private final CsvLayout layout;
    private final SourceDefinition source;
    private final Supplier<Dataset<Row>> cells;
    private final Map<String, ColumnStyle> found = new ConcurrentHashMap<>();

    /** @param cells the whole source, with every column as text */
    ColumnStyles(CsvLayout layout, SourceDefinition source, Supplier<Dataset<Row>> cells) {
        this.layout = layout;
        this.source = source;
        this.cells = cells;
    }

    ColumnStyle settle(String column) {
        return layout.names().contains(column) ? found.computeIfAbsent(column, this::find) : ColumnStyle.PLAIN;
    }

    /** Returns the styles already detected for these columns, leaving out plain styles. */
    Map<String, ColumnStyle> known(List<String> columns) {
        Map<String, ColumnStyle> known =
                new TreeMap<>(Maps.filterValues(found, style -> !style.equals(ColumnStyle.PLAIN)));
        known.keySet().retainAll(Set.copyOf(columns));
        return known;
    }

    private ColumnStyle find(String column) {
        List<String> sample = layout.sampleOf(column);
        ColumnStyle style = ColumnStyle.shownBy(sample);
        if (style.dateOrder() != null
                || source.values().dateFormat() != null
                || sample.stream().noneMatch(DateOrder::bearsOn)) {
            return style;
        }
        // The read error is selected too, since the reader would otherwise fail on a malformed row.
        List<Row> telling = cells.get()
                .where(Spark.column(column).rlike(DateOrder.TELLING))
                .select(Spark.column(column), Spark.column(ReadError.COLUMN))
                .takeAsList(TELLING_CELLS);
        return ColumnStyle.shownBy(Stream.concat(
                        sample.stream(),
                        telling.stream().map(row -> row.getString(0).strip()))
                .toList());
    }
}
