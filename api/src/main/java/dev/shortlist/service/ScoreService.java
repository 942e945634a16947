package dev.shortlist.service;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.allocation.Cut;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Json;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.Runs;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowSource;
import dev.shortlist.storage.StoredRows;
import java.time.temporal.Temporal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the scores and rejects of runs, for those who may see them, and logs each list that is taken. */
public final class ScoreService {
    private final Runs runs;
    private final Folder folder;
    private final CustomerAccess access;
    private final AuditLog audit;

    ScoreService(ScoringEngine engine, AuditLog audit) {
        runs = engine.runs();
        folder = engine.folder();
        access = new CustomerAccess(engine);
        this.audit = audit;
    }

    public ObjectNode page(Caller caller, String id, @Nullable Portion top, Page page) {
        Run run = runs.get(id);
        Scores scores = visible(caller, run);
        long total = Cut.size(scores, top);
        List<@Nullable Object[]> rows = scores.ranks(page.offset() + 1, page.end(total));
        recordDownload(caller, run, rows.size() + " scores from rank " + (page.offset() + 1));
        return page.toJson(total)
                .put("run", run.id())
                .set("scores", Json.array(rows.stream().map(row -> toJson(scores, row))));
    }

    /** The best of a run, to be written out whole. */
    public RowSource list(Caller caller, String id, @Nullable Portion top, String destination) {
        Run run = runs.get(id);
        Scores scores = visible(caller, run);
        StoredRows rows = scores.rows().first(Cut.size(scores, top));
        recordDownload(caller, run, rows.count() + " scores to " + destination);
        return rows.in(folder);
    }

    public ObjectNode customer(Caller caller, String id, String key) {
        Run run = runs.get(id);
        Scores scores = visible(caller, run);
        return scores.find(key)
                .map(row -> toJson(scores, row).put("run", run.id()))
                .orElseThrow(() ->
                        ShortlistException.notFound("Run " + run.id() + " has no score for " + Names.quote(key) + ": "
                                + run.published()
                                        .rejects()
                                        .find(folder, key)
                                        .map(reject -> "it was rejected, because " + reject[1] + " " + reject[2] + ".")
                                        .orElse("no such key was in its segment.")));
    }

    public JsonNode distribution(String id) {
        return Json.tree(runs.get(id).distribution());
    }

    public ObjectNode rejects(Caller caller, String id, Page page) {
        Run run = runs.get(id);
        StoredRows rejects = visibleRejects(caller, run);
        ObjectNode json = page.toJson(rejects.count()).put("run", run.id());
        json.set("reasons", run.toJson().get("rejects"));
        ArrayNode items = json.putArray("rejects");
        rejects.forEach(
                folder, page.offset(), page.end(rejects.count()), row -> items.add(cells(rejects.fields(), row, 0)));
        recordDownload(caller, run, items.size() + " rejects");
        return json;
    }

    /** All the rejects, to be written out whole. */
    public RowSource allRejects(Caller caller, String id) {
        Run run = runs.get(id);
        StoredRows rejects = visibleRejects(caller, run);
        recordDownload(caller, run, rejects.count() + " rejects");
        return rejects.in(folder);
    }

    private Scores visible(Caller caller, Run run) {
        access.require(caller, run);
        return run.scores(folder);
    }

    /** A run that failed for its rejects has them too.  */
    private StoredRows visibleRejects(Caller caller, Run run) {
        access.require(caller, run);
        return (run.outcome() != null ? run.outcome() : run.published()).rejects();
    }

    private void recordDownload(Caller caller, Run run, String detail) {
        audit.record(caller, "downloaded", Ref.run(run.id()), detail);
    }

    /** The key is text, since many readers of JSON would round a long number. */
    private static ObjectNode toJson(Scores scores, @Nullable Object[] row) {
        long rank = (Long) requireNonNull(row[Scores.RANK]);
        ObjectNode json = Json.object()
                .put("key", String.valueOf(row[0]))
                .put("score", (Double) row[Scores.SCORE])
                .put("rank", rank)
                .put("percentile", 100.0 * rank / scores.count());
        return row.length == Scores.FIRST_KEPT
                ? json
                : json.set("kept", cells(scores.rows().fields(), row, Scores.FIRST_KEPT));
    }

    private static ObjectNode cells(List<Field> fields, @Nullable Object[] row, int from) {
        ObjectNode json = Json.object();
        for (int i = from; i < row.length; i++) {
            json.putPOJO(fields.get(i).name(), row[i] instanceof Temporal moment ? moment.toString() : row[i]);
        }
        return json;
    }
}
