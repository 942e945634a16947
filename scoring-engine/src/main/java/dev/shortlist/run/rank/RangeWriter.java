package dev.shortlist.run.rank;

import static dev.shortlist.Texts.formatted;

import dev.shortlist.drift.Histogram;
import dev.shortlist.storage.Block;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowWriter;
import dev.shortlist.storage.StoredRows;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/** Writes the records of one contiguous range of the ranking, which come in order, as Parquet with their ranks. */
final class RangeWriter implements StagedRecords.Visitor, AutoCloseable {
    static final int SCORE_BUCKETS = 2048;

    /** The output settings shared by all the tasks that write a run's ranked files. */
    record Target(Folder folder, String directory, List<Field> fields, boolean ascending, DistributionBuilder blank)
            implements Serializable {}

    record Written(List<StoredRows.Part> parts, long firstRank, DistributionBuilder tally, Histogram histogram)
            implements Serializable {}

    private final Target target;
    private final int range;
    private final long mostRows;
    private final Field key;
    private final List<StoredRows.Part> parts = new ArrayList<>();
    private final DistributionBuilder tally;
    private final Histogram.Builder histogram = new Histogram.Builder(SCORE_BUCKETS);
    private final Block row = new Block();
    private @Nullable RowWriter file;
    private long fileBytes;
    private long firstRank;
    private long count;

    RangeWriter(Target target, int range, long firstRank, long mostRows) {
        this.target = target;
        this.range = range;
        this.firstRank = firstRank;
        this.mostRows = mostRows;
        key = target.fields.get(0);
        tally = target.blank.emptyCopy();
    }

    /** Counts a row that ranks before the range of ranks that this writer writes. */
    void skipRank() {
        firstRank++;
    }

    @Override
    public void visit(byte[] records, int at) {
        if (file == null) {
            // Each task attempt writes its own files, and the catalog lists only the successful attempt's files.
            long attempt = TaskContext.get().taskAttemptId();
            String name = formatted("%s/part-%05d-%d-%d.parquet", target.directory, range, parts.size(), attempt);
            file = new RowWriter(target.folder, name, StoredRows.stored(target.fields), mostRows - count);
        }
        double score = StagedRecords.score(StagedRecords.order(records, at), target.ascending);
        int length = StagedRecords.length(records, at);
        int cells = at + StagedRecords.HEADER;
        int keyLength = StagedRecords.keyLength(records, cells, key);
        row.truncate(0);
        row.add(records, cells, keyLength);
        row.addCell(Double.doubleToRawLongBits(score));
        row.addCell(firstRank + count);
        row.add(records, cells + keyLength, length - StagedRecords.HEADER - keyLength);
        file.write(row.bytes(), 0);
        tally.add(firstRank + count++, score);
        histogram.add(score, 1);
        fileBytes += length;
        // Only a range that has grown through incremental runs reaches twice the usual size.
        if (fileBytes >= 2 * Ranker.RANGE_BYTES || file.rows() >= 2 * Ranker.RANGE_ROWS) {
            close();
        }
    }

    long count() {
        return count;
    }

    Written finish() {
        close();
        return new Written(parts, firstRank, tally, histogram.build());
    }

    @Override
    public void close() {
        RowWriter ended = file;
        file = null;
        fileBytes = 0;
        if (ended != null) {
            ended.close();
            parts.add(ended.part());
        }
    }
}
