package dev.shortlist.campaign.measure;

import static java.util.Objects.requireNonNull;

import dev.shortlist.campaign.candidates.Partitions;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.storage.StorageLevel;

/**
 * A walk down a run from its best score to its worst, which stops only where the score changes. Each partition of the
 * distinct scores is walked by itself, starting from the totals of those before it.
 *
 * @param points at most about 1,000 points of the curve, the last at full depth
 * @param pairs how many pairs of a responder and a non-responder have the responder scoring better; a tie counts as a half
 * @param best the most profitable depth, which may be nobody
 */
record CurveWalk(List<Point> points, double pairs, double ks, Point best) implements Serializable {
    private static final int POINTS = 1000;
    private static final Point NOBODY = new Point(Double.NaN, Counts.NONE);

    /** The cumulative counts of all customers from the best score down to this score. */
    record Point(double score, Counts through) implements Serializable {}

    private record Stretch(long scores, Counts counts) implements Serializable {}

    static CurveWalk of(Dataset<Row> customers, boolean ascending, Prices prices) {
        JavaRDD<Row> scores = Counts.by(functions.col("score"), customers)
                .orderBy(ascending ? functions.asc("stretch") : functions.desc("stretch"))
                .javaRDD()
                .persist(StorageLevel.DISK_ONLY());
        try {
            List<Counts> before = new ArrayList<>(List.of(Counts.NONE));
            long distinct = 0;
            for (Stretch part : scores.mapPartitions(CurveWalk::total).collect()) {
                before.add(before.get(before.size() - 1).plus(part.counts));
                distinct += part.scores;
            }
            Counts all = before.get(before.size() - 1);
            long steps = distinct <= POINTS ? all.customers() : POINTS;
            JavaRDD<CurveWalk> parts =
                    Partitions.read(scores, (part, rows) -> walk(rows, before.get(part), all, steps, prices));
            return parts.collect().stream()
                    .reduce((first, second) -> first.then(second, prices))
                    .orElseThrow();
        } finally {
            scores.unpersist(false);
        }
    }

    private static Iterator<Stretch> total(Iterator<Row> rows) {
        Counts counts = Counts.NONE;
        long scores = 0;
        for (; rows.hasNext(); scores++) {
            counts = counts.plus(Counts.of(rows.next()));
        }
        return List.of(new Stretch(scores, counts)).iterator();
    }

    private static CurveWalk walk(Iterator<Row> rows, Counts start, Counts all, long steps, Prices prices) {
        List<Point> points = new ArrayList<>();
        double pairs = 0;
        double ks = 0;
        Point best = NOBODY;
        Counts before = start;
        while (rows.hasNext()) {
            Row row = rows.next();
            Counts tied = Counts.of(row);
            Counts through = before.plus(tied);
            Point point = new Point(row.getDouble(0), through);
            pairs += tied.responders() * (all.others() - through.others() + tied.others() / 2.0);
            ks = Math.max(
                    ks,
                    Math.abs((double) through.responders() / all.responders()
                            - (double) through.others() / all.others()));
            best = better(best, point, prices);
            if (through.customers() * steps / all.customers() > before.customers() * steps / all.customers()) {
                points.add(point);
            }
            before = through;
        }
        return new CurveWalk(points, pairs, ks, best);
    }

    private CurveWalk then(CurveWalk next, Prices prices) {
        return new CurveWalk(
                Stream.concat(points.stream(), next.points.stream()).toList(),
                pairs + next.pairs,
                Math.max(ks, next.ks),
                better(best, next.best, prices));
    }

    /** Returns the more profitable point, or the one that contacts fewer customers if the profits are equal. */
    private static Point better(Point shallow, Point deep, Prices prices) {
        Double profit = prices.profit(deep.through);
        return profit != null && profit > requireNonNull(prices.profit(shallow.through)) ? deep : shallow;
    }

    Counts all() {
        return points.get(points.size() - 1).through;
    }
}
