package dev.shortlist.service;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A number in a JSON document as a person reads it, in a table of the terminal or of the console.
 *
 * @param format one that ends in a percent sign shows a share as a percentage
 */
public record Figure(String heading, String key, String format) {
    public static final String COUNT = "%,.0f";
    public static final String MONEY = "%,.2f";
    public static final String PERCENT = "%.2f%%";

    /** Of a decile or a percentile in an evaluation. */
    public static final List<Figure> BIN = List.of(
            new Figure("customers", "customers", COUNT),
            new Figure("responders", "responders", COUNT),
            new Figure("rate", "response_rate", PERCENT),
            new Figure("predicted", "predicted_rate", PERCENT),
            new Figure("lift", "lift", "%.2f"),
            new Figure("gain", "gain", PERCENT),
            new Figure("profit so far", "profit", MONEY),
            new Figure("uplift", "uplift", PERCENT));

    /** Of a cell or a control. */
    public static final List<Figure> ARM = List.of(
            new Figure("customers", "customers", COUNT),
            new Figure("responders", "responders", COUNT),
            new Figure("rate", "response_rate", "%.3f%%"),
            new Figure("revenue", "revenue", MONEY),
            new Figure("per head", "revenue_per_head", "%,.4f"));

    /** Of a cell against the control. Each has an interval. */
    public static final List<Figure> EFFECT = List.of(
            new Figure("uplift", "uplift", "%+.3f%%"),
            new Figure("incremental responders", "incremental_responders", "%+,.0f"),
            new Figure("revenue per head", "revenue_uplift_per_head", "%+,.4f"),
            new Figure("incremental revenue", "incremental_revenue", "%+,.2f"));

    /** Empty where there is no number. */
    public static String number(JsonNode value, String format) {
        return value.isNumber()
                ? String.format(Locale.ROOT, format, value.asDouble() * (format.endsWith("%%") ? 100 : 1))
                : "";
    }

    /** Four significant digits, or all those before the point. */
    public static String score(double score) {
        return String.format(Locale.ROOT, Math.abs(score) >= 1000 && Math.abs(score) < 1e12 ? COUNT : "%.4g", score);
    }

    /** Those that some row has. */
    public static List<Figure> in(Collection<JsonNode> rows, List<Figure> figures) {
        return figures.stream()
                .filter(figure -> rows.stream().anyMatch(row -> row.hasNonNull(figure.key)))
                .toList();
    }

    /** By name, each cell of a report or the treated of an evaluation. */
    public static Map<String, JsonNode> cellsOf(JsonNode measurement) {
        Map<String, JsonNode> cells = new LinkedHashMap<>();
        measurement.path("cells").forEach(cell -> cells.put(cell.path("cell").asText(), cell));
        if (cells.size() != 1) {
            cells.put(cells.isEmpty() ? "treated" : "all cells", measurement.path("treated"));
        }
        return cells;
    }

    /** Those cells, and then the control if there is one. */
    public static Map<String, JsonNode> armsOf(JsonNode measurement) {
        Map<String, JsonNode> arms = cellsOf(measurement);
        if (measurement.has("control")) {
            arms.put("control", measurement.path("control"));
        }
        return arms;
    }

    /** By number, the deciles or the percentiles of an evaluation. */
    public static Map<String, JsonNode> binsOf(JsonNode evaluation, String unit) {
        Map<String, JsonNode> bins = new LinkedHashMap<>();
        evaluation.path(unit + "s").forEach(bin -> bins.put(bin.path(unit).asText(), bin));
        return bins;
    }

    public String of(JsonNode row) {
        return number(row.path(key), format);
    }

    /** @param end 0 for the low end of its interval, and 1 for the high */
    public String endOf(JsonNode row, int end) {
        return number(row.path(key + "_interval").path(end), format);
    }
}
