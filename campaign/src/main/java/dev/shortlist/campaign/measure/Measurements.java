package dev.shortlist.campaign.measure;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Longs;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.json.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The stored measurements of one kind. They hold totals, and outlive what they measured. */
public record Measurements<T>(Catalog catalog, String kind, Function<String, T> reader) {
    /** A stored measurement with its id. In JSON the id's key is the kind, as in {@code "report": 3}. */
    @JsonPropertyOrder({"number", "status"})
    public record Stored<T>(
            @JsonIgnore String kind,
            @JsonIgnore long id,
            Instant createdAt,
            @JsonUnwrapped T found) {
        @JsonAnyGetter
        Map<String, Long> number() {
            return Map.of(kind, id);
        }

        @JsonProperty("status")
        String status() {
            return "succeeded";
        }

        public Stored<T> map(UnaryOperator<T> change) {
            return new Stored<>(kind, id, createdAt, change.apply(found));
        }
    }

    /** Returns the store of evaluations, which measure runs. */
    public static Measurements<Evaluation> evaluations(Catalog catalog) {
        return new Measurements<>(catalog, "evaluation", Measurements::readEvaluation);
    }

    /** Returns the store of reports, which measure releases. */
    public static Measurements<Report> reports(Catalog catalog) {
        return new Measurements<>(catalog, "report", stored -> Json.read(stored, Report.class));
    }

    /** Returns the store of holdout reports, which measure all campaigns together. */
    public static Measurements<HoldoutReport> holdoutReports(Catalog catalog) {
        return new Measurements<>(catalog, "holdout_report", stored -> Json.read(stored, HoldoutReport.class));
    }

    /** @param subject the run or release that was measured */
    public Stored<T> add(long subject, T document) {
        return get(Long.toString(catalog.insert(
                "insert into " + kind + "s (subject, created_at, document) values (?, ?, ?) returning id",
                subject,
                catalog.now().toEpochMilli(),
                Json.write(document))));
    }

    public Stored<T> get(String id) {
        return select("id = ?", requireNonNullElse(Longs.tryParse(id), 0L)).stream()
                .findFirst()
                .orElseThrow(() -> ShortlistException.notFound("There is no " + kind + " " + Names.quote(id)
                        + ". List the " + kind + "s to see their numbers."));
    }

    /** Returns a page of measurements, the newest first. */
    public List<Stored<T>> list(int limit, long offset) {
        return select("true order by id desc limit ? offset ?", limit, offset);
    }

    /** Returns a page of the measurements of one run or release, the newest first. */
    public List<Stored<T>> of(long subject, int limit, long offset) {
        return select("subject = ? order by id desc limit ? offset ?", subject, limit, offset);
    }

    public void remove(String id) {
        catalog.execute("delete from " + kind + "s where id = ?", get(id).id);
    }

    private List<Stored<T>> select(String condition, Object... arguments) {
        return catalog.read(handle -> handle.select("select * from " + kind + "s where " + condition, arguments)
                .map((row, context) -> new Stored<>(
                        kind,
                        row.getLong("id"),
                        Instant.ofEpochMilli(row.getLong("created_at")),
                        reader.apply(row.getString("document"))))
                .list());
    }

    /** Reads a stored evaluation. It drops the profit of an experiment with controls that version 0.1.0 evaluated, which counted responses that would have come anyway. */
    private static Evaluation readEvaluation(String stored) {
        ObjectNode json = Json.read(stored, ObjectNode.class);
        if (json.hasNonNull("treated_where") && json.has("best_depth") && !json.has("profit_basis")) {
            json.findParents("best_depth").forEach(run -> ((ObjectNode) run).remove("best_depth"));
            json.findParents("profit").forEach(depth -> ((ObjectNode) depth).remove("profit"));
            json.withArrayProperty("warnings")
                    .add("Profit is left out, because version 0.1.0 counted responses that were not incremental."
                            + " Evaluate the run again.");
        }
        return Json.read(json.toString(), Evaluation.class);
    }
}
