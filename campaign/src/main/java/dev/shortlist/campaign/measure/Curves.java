package dev.shortlist.campaign.measure;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run's figures by depth, the share of its best customers who are contacted. The three lists are null in the brief form that is used to
 * list measurements.
 *
 * @param auc null, like {@code ks}, if everyone responded
 * @param bestDepth null without a cost
 * @param qini null unless the outcomes have treated customers and controls
 */
public record Curves(
        @JsonProperty("auc") @Nullable Double auc,
        @JsonProperty("ks") @Nullable Double ks,
        @JsonProperty("best_depth") @Nullable Point bestDepth,
        @JsonProperty("profit_basis") @Nullable String profitBasis,
        @JsonProperty("percentiles") @Nullable List<RunFigures.Bin> percentiles,
        @JsonProperty("curve") @Nullable List<Point> curve,
        @JsonProperty("qini") @Nullable List<QiniPoint> qini) {
    /**
     * The cumulative figures of all customers from the best score down to a cutoff.
     *
     * @param cutoff null for a reader who may not see individual scores
     */
    public record Point(
            @JsonUnwrapped @Nullable Cutoff cutoff,
            @JsonProperty("customers") long customers,
            @JsonProperty("responders") long responders,
            @JsonUnwrapped RunFigures.Cumulative through) {
        Point withoutScore() {
            return new Point(null, customers, responders, through);
        }
    }

    /** @param score null at depth 0, where nobody is contacted */
    public record Cutoff(
            @JsonProperty("score") @JsonInclude(ALWAYS) @Nullable
            Double score) {}

    /** A point of the Qini curve: the incremental responders among the customers down to a score. */
    public record QiniPoint(
            @JsonProperty("score") @Nullable Double score,
            @JsonProperty("depth") double depth,
            @JsonProperty("treated") long treated,
            @JsonProperty("control") long control,
            @JsonProperty("uplift") double uplift,
            @JsonProperty("qini") double qini) {
        QiniPoint withoutScore() {
            return new QiniPoint(null, depth, treated, control, uplift, qini);
        }
    }

    /** The gain and the profit down to some rank. */
    public record Estimate(double gain, @Nullable Double profit) {}

    /** Interpolates the gain and the profit at a rank linearly between the curve's points. Returns null if the curve is hidden from this reader or ends earlier. */
    public @Nullable Estimate at(long rank) {
        Point above = new Point(null, 0, 0, new RunFigures.Cumulative(0, 0, null, null));
        for (Point below : requireNonNull(curve)) {
            if (below.customers >= rank) {
                double part = (double) (rank - above.customers) / (below.customers - above.customers);
                Double profit = below.through.profit();
                return new Estimate(
                        (1 - part) * above.through.gain() + part * below.through.gain(),
                        profit == null
                                ? null
                                : (1 - part) * requireNonNullElse(above.through.profit(), 0.0) + part * profit);
            }
            above = below;
        }
        return null;
    }

    Curves withoutScores() {
        return new Curves(
                auc,
                ks,
                bestDepth == null ? null : bestDepth.withoutScore(),
                profitBasis,
                percentiles,
                requireNonNull(curve).stream().map(Point::withoutScore).toList(),
                qini == null ? null : qini.stream().map(QiniPoint::withoutScore).toList());
    }

    Curves emptied() {
        return new Curves(null, null, null, profitBasis, List.of(), List.of(), qini == null ? null : List.of());
    }

    Curves brief() {
        return new Curves(auc, ks, bestDepth, profitBasis, null, null, null);
    }
}
