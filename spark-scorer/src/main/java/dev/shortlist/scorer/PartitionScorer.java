package dev.shortlist.scorer;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import dev.shortlist.model.Batch;
import dev.shortlist.model.Reject;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.jspecify.annotations.Nullable;

/** Appends the score, the reject reason and the extra outputs to each row of a partition. */
record PartitionScorer(ShippedModel model, Binding binding) implements MapPartitionsFunction<Row, Row> {
    private static final int BATCH_ROWS = 512;

    /** A batch ends early once its texts and binary cells take this much memory. */
    private static final int BATCH_BYTES = 4 << 20;

    @Override
    public Iterator<Row> call(Iterator<Row> rows) {
        RowScorer scorer = new RowScorer(model.newBatch(BATCH_ROWS), binding);
        return Iterators.concat(new AbstractIterator<Iterator<Row>>() {
            @Override
            protected @Nullable Iterator<Row> computeNext() {
                return rows.hasNext()
                        ? Mistakes.explain(() -> scoreNext(rows, scorer)).iterator()
                        : endOfData();
            }
        });
    }

    private List<Row> scoreNext(Iterator<Row> source, RowScorer scorer) {
        int extraOutputs = model.request().kept().size();
        List<@Nullable Object[]> rows = read(source, scorer, 2 + extraOutputs);
        Batch batch = scorer.score();
        List<Row> scored = new ArrayList<>(rows.size());
        for (int row = 0; row < rows.size(); row++) {
            Object[] cells = rows.get(row);
            int scoreAt = cells.length - extraOutputs - 2;
            Reject reject = batch.rejectOf(row);
            if (reject != null) {
                cells[scoreAt + 1] = reject.toString();
            } else {
                cells[scoreAt] = batch.scoreOf(row);
                for (int i = 0; i < extraOutputs; i++) {
                    cells[scoreAt + 2 + i] = batch.keptOf(i, row);
                }
            }
            scored.add(RowFactory.create(cells));
        }
        return scored;
    }

    /** Adds the next batch of rows to the scorer, and returns copies of their cells with room for the added columns. */
    private static List<@Nullable Object[]> read(Iterator<Row> source, RowScorer scorer, int addedColumns) {
        List<@Nullable Object[]> rows = new ArrayList<>(BATCH_ROWS);
        long bytes = 0;
        while (rows.size() < BATCH_ROWS && bytes < BATCH_BYTES && source.hasNext()) {
            Row row = source.next();
            scorer.add(row);
            Object[] cells = new Object[row.length() + addedColumns];
            for (int i = 0; i < row.length(); i++) {
                cells[i] = row.get(i);
                if (cells[i] instanceof byte[] binary) {
                    bytes += binary.length;
                }
            }
            rows.add(cells);
        }
        return rows;
    }
}
