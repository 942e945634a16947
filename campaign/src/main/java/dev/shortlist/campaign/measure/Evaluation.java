package dev.shortlist.campaign.measure;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.json.Json;
import dev.shortlist.run.store.Run;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The figures of one run against its outcomes.
 *
 * @param percentiles by hundredth of the ranks, from 0; a small run leaves some out
 */
record Evaluation(
        Run run, EvaluationRequest request, Prices prices, SortedMap<Integer, Counts> percentiles, Curve curve) {

    ObjectNode toJson() {
        Counts all = curve.all();
        ObjectNode json = Json.object()
                .put("run", run.id())
                .put("model", run.spec().modelTitle())
                .put("segment", run.spec().segmentName());
        json.setAll(own(all));
        if (all.others() > 0) {
            json.put("auc", curve.pairs() / all.responders() / all.others()).put("ks", curve.ks());
        }
        if (request.cost() != null) {
            json.set("best_depth", point(curve.best()));
            json.put("profit_basis", request.treated() == null ? "all responses" : "incremental");
        }
        json.set("deciles", table("decile", 10));
        json.set("percentiles", table("percentile", 1));
        json.set("curve", Json.array(curve.points().stream().map(this::point)));
        if (request.treated() != null) {
            json.set(
                    "qini",
                    Json.array(curve.points().stream()
                            .filter(point -> point.through().uplift() != null)
                            .map(this::qini)));
        }
        return json;
    }

    private ArrayNode table(String unit, int width) {
        SortedMap<Integer, Counts> bins = new TreeMap<>();
        percentiles.forEach((percentile, counts) -> bins.merge(percentile / width + 1, counts, Counts::plus));
        ArrayNode rows = Json.array(Stream.empty());
        Counts through = Counts.NONE;
        for (Map.Entry<Integer, Counts> entry : bins.entrySet()) {
            Counts bin = entry.getValue();
            through = through.plus(bin);
            ObjectNode row = rows.addObject().put(unit, entry.getKey());
            row.setAll(own(bin).put("lift", bin.rate() / curve.all().rate()));
            row.setAll(cumulative(through));
            if (request.treated() != null) {
                row.put("treated", bin.treated())
                        .put("control", bin.control())
                        .put("uplift", bin.uplift())
                        .put("cumulative_uplift", through.uplift());
            }
        }
        return rows;
    }

    /** Only scores from 0 to 1 can be read as a predicted rate. */
    private ObjectNode own(Counts counts) {
        ObjectNode json = Json.object()
                .put("customers", counts.customers())
                .put("responders", counts.responders())
                .put("response_rate", counts.rate())
                .put(
                        run.distribution().min() >= 0 && run.distribution().max() <= 1
                                ? "predicted_rate"
                                : "mean_score",
                        counts.scores() / counts.customers());
        return request.value() == null ? json : json.put("value", counts.value());
    }

    private ObjectNode cumulative(Counts through) {
        Counts all = curve.all();
        ObjectNode json = Json.object()
                .put("depth", (double) through.customers() / all.customers())
                .put("gain", (double) through.responders() / all.responders())
                .put("cumulative_lift", through.customers() == 0 ? null : through.rate() / all.rate());
        Double profit = request.cost() == null ? null : prices.profit(through);
        return profit == null ? json : json.put("profit", profit);
    }

    private ObjectNode point(Curve.Point point) {
        return Json.object()
                .put("score", Double.isNaN(point.score()) ? null : point.score())
                .put("customers", point.through().customers())
                .put("responders", point.through().responders())
                .setAll(cumulative(point.through()));
    }

    private ObjectNode qini(Curve.Point point) {
        Counts through = point.through();
        return Json.object()
                .put("score", point.score())
                .put(
                        "depth",
                        (double) (through.treated() + through.control())
                                / (curve.all().treated() + curve.all().control()))
                .put("treated", through.treated())
                .put("control", through.control())
                .put("uplift", through.uplift())
                .put("qini", through.qini());
    }
}
