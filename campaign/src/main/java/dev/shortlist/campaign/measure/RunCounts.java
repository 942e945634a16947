package dev.shortlist.campaign.measure;

import static java.util.Objects.requireNonNull;

import dev.shortlist.run.store.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What Spark counted of one run and its outcomes, and the {@link RunFigures} that follow from it.
 *
 * @param percentiles the counts by percentile of rank, from 0 to 99; a run of under 100 customers leaves some out
 */
record RunCounts(
        Run run,
        EvaluationRequest request,
        Prices prices,
        SortedMap<Integer, Counts.Running> percentiles,
        CurveWalk walk) {
    RunFigures figures(RunFigures.@Nullable Trial trial) {
        Counts all = walk.all();
        boolean priced = request.cost() != null;
        String profitBasis = request.treated() == null ? "all responses" : "incremental";
        Curves curves = new Curves(
                all.others() == 0 ? null : walk.pairs() / all.responders() / all.others(),
                all.others() == 0 ? null : walk.ks(),
                priced ? point(walk.best()) : null,
                priced ? profitBasis : null,
                bins(1),
                walk.points().stream().map(this::point).toList(),
                request.treated() == null
                        ? null
                        : walk.points().stream()
                                .filter(point -> point.through().uplift() != null)
                                .map(this::qini)
                                .toList());
        return new RunFigures(
                run.id(), run.spec().modelTitle(), run.spec().segmentName(), responses(all), bins(10), curves, trial);
    }

    /** @param width the number of percentiles in each bin: 1 for percentiles, or 10 for deciles */
    private List<RunFigures.Bin> bins(int width) {
        SortedMap<Integer, Counts.Running> merged = new TreeMap<>();
        percentiles.forEach(
                (percentile, counts) -> merged.computeIfAbsent(percentile / width + 1, unused -> new Counts.Running())
                        .add(counts));
        List<RunFigures.Bin> bins = new ArrayList<>();
        Counts.Running running = new Counts.Running();
        for (Map.Entry<Integer, Counts.Running> entry : merged.entrySet()) {
            Counts bin = entry.getValue().counts();
            Counts through = running.add(entry.getValue()).counts();
            bins.add(new RunFigures.Bin(
                    width == 1 ? null : entry.getKey(),
                    width == 1 ? entry.getKey() : null,
                    responses(bin),
                    bin.rate() / walk.all().rate(),
                    cumulative(through),
                    request.treated() == null
                            ? null
                            : new RunFigures.BinArms(bin.treated(), bin.control(), bin.uplift(), through.uplift())));
        }
        return bins;
    }

    private RunFigures.Responses responses(Counts counts) {
        boolean probabilities =
                run.distribution().min() >= 0 && run.distribution().max() <= 1;
        Double mean = counts.scores() / counts.customers();
        return new RunFigures.Responses(
                counts.customers(),
                counts.responders(),
                counts.rate(),
                probabilities ? mean : null,
                probabilities ? null : mean,
                request.value() == null ? null : counts.value());
    }

    private RunFigures.Cumulative cumulative(Counts through) {
        Counts all = walk.all();
        return new RunFigures.Cumulative(
                (double) through.customers() / all.customers(),
                (double) through.responders() / all.responders(),
                through.customers() == 0 ? null : through.rate() / all.rate(),
                request.cost() == null ? null : prices.profit(through));
    }

    private Curves.Point point(CurveWalk.Point point) {
        return new Curves.Point(
                new Curves.Cutoff(Double.isNaN(point.score()) ? null : point.score()),
                point.through().customers(),
                point.through().responders(),
                cumulative(point.through()));
    }

    private Curves.QiniPoint qini(CurveWalk.Point point) {
        Counts through = point.through();
        return new Curves.QiniPoint(
                point.score(),
                (double) (through.treated() + through.control())
                        / (walk.all().treated() + walk.all().control()),
                through.treated(),
                through.control(),
                requireNonNull(through.uplift()),
                through.qini());
    }
}
