package dev.shortlist.service;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.allocation.Cut;
import dev.shortlist.catalog.Ref;
import dev.shortlist.erasure.Erasures;
import dev.shortlist.export.Export;
import dev.shortlist.export.Manifest;
import dev.shortlist.export.OutgoingList;
import dev.shortlist.json.Streamed;
import dev.shortlist.run.rank.Distribution;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.run.store.RejectReason;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunResult;
import dev.shortlist.run.store.Runs;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowSource;
import dev.shortlist.storage.StoredRows;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the scores and rejects of runs for permitted callers, and records each download in the audit log. */
public record ScoreService(Runs runs, Erasures erasures, Folder folder, CustomerAccess access, AuditLog audit) {
    /**
     * @param key the customer's key as text, because many JSON parsers would round a long number
     * @param kept null if the run kept no columns
     */
    public record ScoredCustomer(
            String key,
            double score,
            long rank,
            double percentile,
            @Nullable Map<String, @Nullable Object> kept) {}

    /** A customer who was looked up by key. */
    public record FoundCustomer(@JsonUnwrapped ScoredCustomer customer, long run) {}

    /** A page of a run's scores, best first. */
    public record ScorePage(@JsonUnwrapped Page.Position position, long run, Streamed<ScoredCustomer> scores) {}

    /** A page of a run's rejects, and the reasons for all of them. */
    public record RejectPage(
            @JsonUnwrapped Page.Position position,
            long run,
            List<RejectReason> reasons,
            Streamed<Map<String, @Nullable Object>> rejects) {}

    public ScorePage page(Caller caller, String id, @Nullable Portion top, Page page) {
        Run run = runs.get(id);
        Scores scores = visible(caller, run);
        long total = scores.rows().presentAmongFirst(folder, Cut.size(scores, top));
        long first = scores.rows().rowsHolding(folder, Math.min(page.offset(), total)) + 1;
        long last = scores.rows().rowsHolding(folder, page.end(total));
        long count = page.size(total);
        String detail = count + " scores from rank " + first;
        recordDownload(caller, run, new Export.Facts(null, count, null, detail, new Export.Ranks(first, last)));
        return new ScorePage(
                page.in(total),
                run.id(),
                each -> scores.forRanks(first, last, row -> each.accept(scoredCustomer(scores, row))));
    }

    /** Returns the top of a run as one unpaged list, and records the export in the audit log. */
    public OutgoingList list(Caller caller, String id, @Nullable Portion top, String destination) {
        Run run = runs.get(id);
        Scores scores = visible(caller, run);
        StoredRows rows = scores.rows().first(Cut.size(scores, top));
        long count = scores.rows().presentAmongFirst(folder, rows.count());
        Export.Ranks ranks = new Export.Ranks(1, rows.count());
        recordDownload(
                caller, run, new Export.Facts(destination, count, null, count + " scores to " + destination, ranks));
        return OutgoingList.of(rows.in(folder), count, new Manifest.Subject("scores"));
    }

    /** Returns the rows of {@link #list} for a CSV download. */
    public RowSource download(Caller caller, String id, @Nullable Portion top) {
        return list(caller, id, top, "CSV").joined().rows();
    }

    public FoundCustomer customer(Caller caller, String id, String key) {
        Run run = runs.get(id);
        Scores scores = visible(caller, run);
        return scores.find(key)
                .map(row -> new FoundCustomer(scoredCustomer(scores, row), run.id()))
                .orElseThrow(() -> ShortlistException.notFound(
                        "Run " + run.id() + " has no score for " + Names.quote(key) + ": " + whyUnscored(run, key)));
    }

    public Distribution distribution(String id) {
        return runs.get(id).distribution();
    }

    public RejectPage rejects(Caller caller, String id, Page page) {
        Run run = runs.get(id);
        RunResult result = withVisibleRejects(caller, run);
        StoredRows rejects = result.rejects();
        recordDownload(caller, run, ofRejects(page.size(rejects.count())));
        return new RejectPage(
                page.in(rejects.count()),
                run.id(),
                result.rejectReasons(),
                each -> rejects.forEach(
                        folder, page.offset(), page.end(rejects.count()), row -> each.accept(rejects.byName(row, 0))));
    }

    /** Returns all of a run's rejects, unpaged, and records the download in the audit log. */
    public RowSource allRejects(Caller caller, String id) {
        Run run = runs.get(id);
        StoredRows rejects = withVisibleRejects(caller, run).rejects();
        recordDownload(caller, run, ofRejects(rejects.count()));
        return rejects.in(folder);
    }

    private static Export.Facts ofRejects(long count) {
        return new Export.Facts(null, count, null, count + " rejects", new Export.Rejects());
    }

    private String whyUnscored(Run run, String key) {
        Object[] reject = run.published().rejects().find(folder, key).orElse(null);
        if (reject != null) {
            return "it was rejected, because " + reject[1] + " " + reject[2] + ".";
        }
        boolean erased = erasures.of(run.entity()).keys().contains(key);
        return erased ? "that customer has been erased." : "no such key was in its segment.";
    }

    private Scores visible(Caller caller, Run run) {
        access.to(caller, run).require();
        return run.scores(folder);
    }

    /** Checks the caller's permission and returns the run's result. A run that failed for too many rejects also has a result. */
    private RunResult withVisibleRejects(Caller caller, Run run) {
        access.to(caller, run).require();
        return run.result() != null ? run.result() : run.published();
    }

    private void recordDownload(Caller caller, Run run, Export.Facts facts) {
        audit.recordExport(caller, Ref.run(run.id()), facts);
    }

    private static ScoredCustomer scoredCustomer(Scores scores, @Nullable Object[] row) {
        long rank = (Long) requireNonNull(row[Scores.RANK]);
        return new ScoredCustomer(
                String.valueOf(row[0]),
                (Double) requireNonNull(row[Scores.SCORE]),
                rank,
                100.0 * rank / scores.count(),
                row.length == Scores.FIRST_KEPT ? null : scores.rows().byName(row, Scores.FIRST_KEPT));
    }
}
