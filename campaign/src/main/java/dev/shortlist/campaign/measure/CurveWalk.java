package dev.shortlist.campaign.measure;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;

/**
 * A walk down a run from its best score to its worst, which stops only where the score changes. Each partition is walked by itself,
 * starting from the totals of those before it.
 */
final class CurveWalk implements Serializable {
    private static final int POINTS = 1000;

    /** The cumulative counts of all customers from the best score down to this score. */
    record Point(double score, Counts through) implements Serializable {}

    /** A place between two customers: the last score, the counts so far, and the counts of those who scored better than that. */
    private record Place(double score, Counts.Running through, Counts beforeTie) implements Serializable {
        Place after(RankedOutcomes.Totals part) {
            if (part.scores() == 0) {
                return this;
            }
            boolean tieGoesOn = part.scores() == 1 && part.first() == score;
            return new Place(
                    part.last(),
                    through.copy().add(part.all()),
                    tieGoesOn
                            ? beforeTie
                            : through.copy().add(part.beforeLastTie()).counts());
        }
    }

    private final Counts all;
    private final long steps;
    private final Prices prices;
    private final List<Point> points = new ArrayList<>();
    private double pairs;
    private double ks;
    private Point best = new Point(Double.NaN, Counts.NONE);
    private double bestProfit;

    private CurveWalk(Counts all, long steps, Prices prices) {
        this.all = all;
        this.steps = steps;
        this.prices = prices;
    }

    static CurveWalk of(JavaRDD<RankedOutcomes> customers, List<RankedOutcomes.Totals> parts, Prices prices) {
        List<Place> starts = new ArrayList<>();
        Place end = new Place(Double.NaN, new Counts.Running(), Counts.NONE);
        long distinct = 0;
        for (RankedOutcomes.Totals part : parts) {
            starts.add(end);
            distinct += part.scores() - (part.first() == end.score ? 1 : 0);
            end = end.after(part);
        }
        Counts all = end.through.counts();
        long steps = distinct <= POINTS ? all.customers() : POINTS;
        CurveWalk whole = new CurveWalk(all, steps, prices);
        customers
                .map(part -> new CurveWalk(all, steps, prices).walk(part, starts.get(part.partition())))
                .collect()
                .forEach(whole::append);
        whole.stopAt(new Point(end.score, all), end.beforeTie);
        return whole;
    }

    Counts all() {
        return all;
    }

    /** Returns at most about 1,000 points of the curve, the last at full depth. */
    List<Point> points() {
        return points;
    }

    /** Returns how many pairs of a responder and a non-responder have the responder scoring better. A tie counts as a half. */
    double pairs() {
        return pairs;
    }

    double ks() {
        return ks;
    }

    /** Returns the most profitable depth, which may be nobody. Of equal profits, the one that contacts fewer customers wins. */
    Point best() {
        return best;
    }

    private CurveWalk walk(RankedOutcomes part, Place start) {
        Counts.Running through = start.through.copy();
        Counts beforeTie = start.beforeTie;
        double tied = start.score;
        for (int row = 0; row < part.scores().length; row++) {
            double score = part.scores()[row];
            if (!Double.isNaN(score)) {
                if (score != tied && !Double.isNaN(tied)) {
                    Point point = new Point(tied, through.counts());
                    stopAt(point, beforeTie);
                    beforeTie = point.through;
                }
                tied = score;
                through.add(score, part.outcomes()[row]);
            }
        }
        return this;
    }

    /** Updates the AUC, KS, best depth and curve for one group of tied customers. {@code before} counts the customers who scored better. */
    private void stopAt(Point point, Counts before) {
        Counts through = point.through;
        pairs += (through.responders() - before.responders())
                * (all.others() - (through.others() + before.others()) / 2.0);
        ks = Math.max(
                ks,
                Math.abs((double) through.responders() / all.responders() - (double) through.others() / all.others()));
        consider(point);
        if (through.customers() * steps / all.customers() > before.customers() * steps / all.customers()) {
            points.add(point);
        }
    }

    private void append(CurveWalk next) {
        points.addAll(next.points);
        pairs += next.pairs;
        ks = Math.max(ks, next.ks);
        consider(next.best);
    }

    private void consider(Point point) {
        Double profit = prices.profit(point.through);
        if (profit != null && profit > bestProfit) {
            best = point;
            bestProfit = profit;
        }
    }
}
