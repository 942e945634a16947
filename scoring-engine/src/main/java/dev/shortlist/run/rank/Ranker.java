package dev.shortlist.run.rank;

import dev.shortlist.drift.Histogram;
import dev.shortlist.spark.Meter;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Block;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowWriter;
import dev.shortlist.storage.StoredRows;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.Function2;

/**
 * Puts staged rows in order and writes them, with their ranks, as Parquet.
 *
 * <p>This is a sample sort. The sample was gathered while scoring, so the rows are read only once more. It holds
 * (score, hash) pairs, so ranges stay even when every customer has the same score. Each range is small enough to sort
 * in one task's memory, and learns its first rank from the blocks that it receives (see {@link RecordShuffle}). The bounds
 * decide only where files end: the order is total, so any bounds give the same ranks.
 */
public final class Ranker {
    /** For tests: a number of ranges to cut even a few hundred rows into. */
    public static final String MIN_RANGES = "spark.shortlist.leastRanges";

    /** How many staged bytes one task sorts. */
    private static final long RANGE_BYTES = 24 << 20;

    /**
     * What scoring left behind.
     *
     * @param fields the key, then the kept columns
     */
    public record Input(
            List<String> files,
            long bytes,
            long rows,
            RankSample sample,
            double lowest,
            double highest,
            List<Field> fields,
            boolean ascending) {}

    /** The rows in order, and how their scores are spread. */
    public record Ranked(StoredRows rows, Distribution distribution, Histogram histogram) {}

    private record Written(StoredRows.Part part, long firstRank, DistributionBuilder tally, Histogram histogram)
            implements Serializable {}

    private static final int SCORE_BUCKETS = 2048;

    private Ranker() {}

    public static Ranked rank(Spark spark, Folder folder, Input input, String directory, Meter.Counter counter) {
        long least = Math.max(
                Math.min(spark.context().defaultParallelism(), input.rows / 50_000),
                Math.min(spark.context().getConf().getInt(MIN_RANGES, 1), input.rows / 40));
        long[] bounds = input.sample.bounds((int) Math.max(input.bytes / RANGE_BYTES + 1, least));
        List<Field> fields = new ArrayList<>(input.fields);
        fields.addAll(1, List.of(new Field("score", Field.Type.DOUBLE), new Field("rank", Field.Type.INTEGER)));
        DistributionBuilder total = new DistributionBuilder(input.rows, input.lowest, input.highest);
        List<StoredRows.Part> parts = new ArrayList<>();
        Histogram.Builder histogram = new Histogram.Builder(SCORE_BUCKETS);
        long nextRank = 1;
        for (Written written : RecordShuffle.run(spark, folder, input.files, bounds.length / 2 + 1, new ByRange(bounds))
                .mapPartitionsWithIndex(
                        new WriteRange(folder, directory, fields, input.ascending, total, counter), true)
                .collect()) {
            if (written.firstRank != nextRank) {
                throw new IllegalStateException(
                        "A range starts at rank " + written.firstRank + " instead of " + nextRank);
            }
            nextRank += written.part.rows();
            parts.add(written.part);
            total.add(written.tally);
            histogram.add(written.histogram);
        }
        if (nextRank - 1 != input.rows) {
            throw new IllegalStateException(
                    (nextRank - 1) + " rows were ranked of " + input.rows + " that were scored");
        }
        return new Ranked(new StoredRows(fields, parts), total.distribution(), histogram.build());
    }

    private record ByRange(long[] bounds) implements RecordShuffle.Router {
        @Override
        public int bucket(byte[] records, int at) {
            long order = StagedRecords.order(records, at);
            if (order == StagedRecords.REJECTED) {
                return -1;
            }
            long hash = StagedRecords.hash(records, at);
            int low = 0;
            int high = bounds.length / 2;
            while (low < high) {
                int middle = (low + high) >>> 1;
                if (order > bounds[2 * middle] || (order == bounds[2 * middle] && hash >= bounds[2 * middle + 1])) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            return low;
        }

        @Override
        public void copy(byte[] records, int at, Block bucket) {
            bucket.add(records, at, StagedRecords.length(records, at));
        }
    }

    private record WriteRange(
            Folder folder,
            String directory,
            List<Field> fields,
            boolean ascending,
            DistributionBuilder blank,
            Meter.Counter counter)
            implements Function2<Integer, Iterator<byte[]>, Iterator<Written>> {
        @Override
        public Iterator<Written> call(Integer range, Iterator<byte[]> blocks) {
            Block all = new Block();
            long firstRank = 1;
            while (blocks.hasNext()) {
                byte[] block = blocks.next();
                firstRank += Block.longAt(block, 0);
                all.add(block, Long.BYTES, block.length - Long.BYTES);
            }
            RecordSort.Sorted sorted = RecordSort.sort(all, fields.get(0));
            if (sorted.count() == 0) {
                return Collections.emptyIterator();
            }
            // Each attempt writes a file of its own, and the catalog names those that count.
            String file = String.format(
                    Locale.ROOT,
                    "%s/part-%05d-%d.parquet",
                    directory,
                    range,
                    TaskContext.get().taskAttemptId());
            DistributionBuilder tally = blank.emptyCopy();
            Histogram.Builder histogram = new Histogram.Builder(SCORE_BUCKETS);
            byte[] records = sorted.records();
            Block row = new Block();
            try (RowWriter writer = new RowWriter(folder, file, StoredRows.stored(fields), sorted.count())) {
                long rank = firstRank;
                for (int at = 0; at < records.length; at += StagedRecords.length(records, at)) {
                    double score = StagedRecords.score(StagedRecords.order(records, at), ascending);
                    int cells = at + StagedRecords.HEADER;
                    int keyLength = StagedRecords.keyLength(records, cells, fields.get(0));
                    row.truncate(0);
                    row.add(records, cells, keyLength);
                    row.addCell(Double.doubleToRawLongBits(score));
                    row.addCell(rank);
                    row.add(
                            records,
                            cells + keyLength,
                            StagedRecords.length(records, at) - StagedRecords.HEADER - keyLength);
                    writer.write(row.bytes(), 0);
                    tally.add(rank++, score);
                    histogram.add(score, 1);
                }
                counter.rows().add(sorted.count());
                return List.of(new Written(writer.part(), firstRank, tally, histogram.build()))
                        .iterator();
            }
        }
    }
}
