package dev.shortlist.campaign.measure;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Longs;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.json.Json;
import java.time.Instant;
import java.util.List;

/** The stored measurements of one kind. They hold totals, and outlive what they measured. */
public final class Measurements {
    private final Catalog catalog;
    private final String kind;

    private Measurements(Catalog catalog, String kind) {
        this.catalog = catalog;
        this.kind = kind;
    }

    /** Those of runs. */
    public static Measurements evaluations(Catalog catalog) {
        return new Measurements(catalog, "evaluation");
    }

    /** Those of releases. */
    public static Measurements reports(Catalog catalog) {
        return new Measurements(catalog, "report");
    }

    public String kind() {
        return kind;
    }

    /** @param subject the run or release that was measured */
    public ObjectNode add(long subject, ObjectNode document) {
        return catalog.write(handle -> get(handle.select(
                        "insert into " + kind + "s (subject, created_at, document) values (?, ?, ?) returning id",
                        subject,
                        Instant.now().toEpochMilli(),
                        Json.write(document))
                .mapTo(String.class)
                .one()));
    }

    public ObjectNode get(String id) {
        return select("id = ?", requireNonNullElse(Longs.tryParse(id), 0L)).stream()
                .findFirst()
                .orElseThrow(() -> ShortlistException.notFound("There is no " + kind + " " + Names.quote(id)
                        + ". List the " + kind + "s to see their numbers."));
    }

    /** The newest first. */
    public List<ObjectNode> list(int limit, long offset) {
        return select("true order by id desc limit ? offset ?", limit, offset);
    }

    /** Those of one run or release, the newest first. */
    public List<ObjectNode> of(long subject, int limit, long offset) {
        return select("subject = ? order by id desc limit ? offset ?", subject, limit, offset);
    }

    public void remove(String id) {
        catalog.change(handle -> handle.execute(
                "delete from " + kind + "s where id = ?", get(id).path(kind).asLong()));
    }

    private List<ObjectNode> select(String condition, Object... arguments) {
        return catalog.read(handle -> handle.select("select * from " + kind + "s where " + condition, arguments)
                .map((row, context) -> Json.object()
                        .put(kind, row.getLong("id"))
                        .put("status", "succeeded")
                        .put(
                                "created_at",
                                Instant.ofEpochMilli(row.getLong("created_at")).toString())
                        .<ObjectNode>setAll(withoutFalseProfit(Json.read(row.getString("document"), ObjectNode.class))))
                .list());
    }

    /** For a trial, version 0.1.0 counted responses that would have come anyway. */
    private static ObjectNode withoutFalseProfit(ObjectNode json) {
        if (json.hasNonNull("treated_where") && json.has("best_depth") && !json.has("profit_basis")) {
            json.findParents("best_depth").forEach(run -> ((ObjectNode) run).remove("best_depth"));
            json.findParents("profit").forEach(depth -> ((ObjectNode) depth).remove("profit"));
            json.withArrayProperty("warnings")
                    .add("Its profit was not incremental, and is left out. Evaluate the run again.");
        }
        return json;
    }
}
