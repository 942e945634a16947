package dev.shortlist.run.rank;

import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import dev.shortlist.drift.Histogram;
import dev.shortlist.spark.Meter;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.StoredRows;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.Function2;

/**
 * Puts scored rows in order and writes them, with their ranks, as Parquet.
 *
 * <p>This is a sample sort. The sample was gathered while scoring, so the rows are read only once more. It holds
 * (score, hash) pairs, so ranges stay even when every customer has the same score. Each range is small enough to sort
 * in one task's memory, and learns its first rank from the blocks that it receives (see {@link RecordShuffle}). The
 * bounds decide only where files end: the order is total, so any bounds give the same ranks.
 *
 * <p>An incremental run sorts only its new scores. Each file of {@link CarriedScores} starts a range too, whose task
 * merges the two.
 */
public final class Ranker {
    /** A Spark setting for tests: the minimum number of separately sorted ranges, so that even a few hundred rows are split. */
    public static final String MIN_RANGES = "spark.shortlist.leastRanges";

    /** The most scored rows that one task sorts, in bytes and in rows. Each range becomes a file, which is one task in every later job. */
    static final long RANGE_BYTES = 64 << 20;

    static final long RANGE_ROWS = 850_000;

    /**
     * The output of scoring, which is the input to ranking.
     *
     * @param rows the number of scored rows in the intermediate files
     * @param lowest the lowest score, including the scores reused from an earlier run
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
            boolean ascending,
            CarriedScores carried) {
        public long total() {
            return rows + carried.count();
        }
    }

    /** The rows in order, and how their scores are spread. */
    public record Ranked(StoredRows rows, Distribution distribution, Histogram histogram) {}

    private Ranker() {}

    public static Ranked rank(Spark spark, Folder folder, Input input, String directory, Meter.Counter counter) {
        Bounds bounds = boundsOf(spark, input);
        List<Field> fields = new ArrayList<>(input.fields);
        fields.addAll(1, List.of(new Field("score", Field.Type.DOUBLE), new Field("rank", Field.Type.INTEGER)));
        DistributionBuilder total = new DistributionBuilder(input.total(), input.lowest, input.highest);
        List<StoredRows.Part> parts = new ArrayList<>();
        Histogram.Builder histogram = new Histogram.Builder(RangeWriter.SCORE_BUCKETS);
        long nextRank = 1;
        RangeWriter.Target target = new RangeWriter.Target(folder, directory, fields, input.ascending, total);
        List<RangeWriter.Written> ranges = RecordShuffle.run(spark, folder, input.files, bounds.ranges(), bounds)
                .mapPartitionsWithIndex(new RankRange(target, bounds, input.carried.parts(), counter), true)
                .collect();
        for (RangeWriter.Written written : ranges) {
            if (written.firstRank() != nextRank) {
                throw new IllegalStateException(
                        "A range starts at rank " + written.firstRank() + " instead of " + nextRank);
            }
            nextRank +=
                    written.parts().stream().mapToLong(StoredRows.Part::rows).sum();
            parts.addAll(written.parts());
            total.add(written.tally());
            histogram.add(written.histogram());
        }
        if (nextRank - 1 != input.total()) {
            throw new IllegalStateException(
                    (nextRank - 1) + " rows were ranked of " + input.total() + " that were scored");
        }
        return new Ranked(new StoredRows(fields, parts), total.distribution(), histogram.build());
    }

    private static Bounds boundsOf(Spark spark, Input input) {
        int cores = spark.context().defaultParallelism();
        long ranges = Math.max(input.bytes / RANGE_BYTES, input.rows / RANGE_ROWS) + 1;
        if (input.carried.parts().isEmpty()) {
            // Rounds up to a multiple of the core count, so that no core is idle while the last ranges are sorted.
            ranges = Math.max(
                    ranges, Math.min(cores * LongMath.divide(ranges, cores, RoundingMode.UP), input.rows / 50_000));
        }
        ranges = Math.max(ranges, Math.min(spark.context().getConf().getInt(MIN_RANGES, 1), input.rows / 40));
        return Bounds.at(Stream.concat(
                input.sample.cuts((int) ranges),
                input.carried.parts().stream().skip(1).map(CarriedScores.Part::start)));
    }

    private record RankRange(
            RangeWriter.Target target, Bounds bounds, List<CarriedScores.Part> carried, Meter.Counter counter)
            implements Function2<Integer, Iterator<byte[]>, Iterator<RangeWriter.Written>> {
        @Override
        public Iterator<RangeWriter.Written> call(Integer range, Iterator<byte[]> blocks) {
            List<byte[]> all = Lists.newArrayList(blocks);
            long firstRank =
                    1 + all.stream().mapToLong(RecordShuffle::rowsBefore).sum();
            SortedRecords sorted = new SortedRecords(all, target.fields().get(0));
            int before = (int) carried.stream()
                    .skip(1)
                    .filter(part ->
                            bounds.rangeOf(part.start().order(), part.start().hash()) <= range)
                    .count();
            firstRank += carried.stream()
                    .limit(before)
                    .mapToLong(CarriedScores.Part::count)
                    .sum();
            Optional<CarriedScores.Part> earlier = carried.stream().skip(before).findFirst();
            long mostRows =
                    sorted.count() + earlier.map(CarriedScores.Part::count).orElse(0L);
            try (RangeWriter out = new RangeWriter(target, range, firstRank, mostRows)) {
                earlier.ifPresent(part -> merge(part, range, sorted, out));
                while (sorted.hasNext()) {
                    sorted.visitNext(out);
                }
                counter.rows().add(out.count());
                return out.count() == 0
                        ? Collections.emptyIterator()
                        : List.of(out.finish()).iterator();
            }
        }

        /** Writes the rows reused from an earlier run that fall in this range of the ranking, each after the newly scored rows that rank above it. */
        private void merge(CarriedScores.Part earlier, int range, SortedRecords fresh, RangeWriter out) {
            earlier.forEach(target.folder(), (record, at) -> {
                long order = StagedRecords.order(record, at);
                long hash = StagedRecords.hash(record, at);
                if (!bounds.isFrom(range, order, hash)) {
                    out.skipRank();
                } else if (!bounds.isFrom(range + 1, order, hash)) {
                    while (fresh.isNextBefore(record, at)) {
                        fresh.visitNext(out);
                    }
                    out.visit(record, at);
                }
            });
        }
    }
}
