package dev.shortlist.run.store;

import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Lease;
import dev.shortlist.json.Json;
import dev.shortlist.source.SnapshotId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the holder of a run's {@link Lease} may do with the run. */
public final class RunLease {
    private static final String TABLE = "runs";

    private final Catalog catalog;
    private final Lease lease;
    private final long run;

    RunLease(Catalog catalog, long run) {
        this.catalog = catalog;
        this.run = run;
        lease = Lease.take(catalog, TABLE, run);
    }

    static void interruptLapsed(Catalog catalog) {
        Lease.endLapsed(catalog, TABLE, (handle, id) -> Runs.end(catalog, handle, id, Run.Status.INTERRUPTED));
    }

    public long run() {
        return run;
    }

    /** Returns a random token that is unique to this lease, so that two attempts at a run never write to the same files. */
    public String token() {
        return lease.token();
    }

    /** Renews the lease and stores the progress. Returns false if the work should stop, because the run was cancelled or the lease is lost. */
    public boolean renew(@Nullable Progress progress) {
        return catalog.write(handle -> {
            if (!lease.renew()) {
                return false;
            }
            if (progress != null) {
                handle.execute("update runs set progress = ? where id = ?", Json.write(progress), run);
            }
            return !isCancelled();
        });
    }

    /** The last erasure that the run knew of when it last read its source. */
    public long erasureSeen() {
        return catalog.one(Long.class, "select erasure_seen from runs where id = ?", run);
    }

    public void noteErasure(long erasure) {
        lease.ifHeld(handle -> handle.execute("update runs set erasure_seen = ? where id = ?", erasure, run));
    }

    public void noteSnapshots(Map<String, SnapshotId> ids) {
        lease.ifHeld(handle ->
                handle.execute("update runs set snapshots = ? where id = ?", Json.write(new Runs.Snapshots(ids)), run));
    }

    public void recordPieces(List<Runs.PieceTiming> pieces) {
        lease.ifHeld(handle -> {
            handle.execute("delete from pieces where run = ?", run);
            for (int i = 0; i < pieces.size(); i++) {
                Runs.PieceTiming piece = pieces.get(i);
                handle.execute(
                        "insert into pieces (run, number, label, row_count, seconds, attempts) values (?, ?, ?, ?, ?, ?)",
                        run,
                        i,
                        piece.piece(),
                        piece.rows(),
                        piece.seconds(),
                        piece.attempts());
            }
        });
    }

    /** Makes the run visible, in one commit. */
    public void publish(RunOutcome outcome) {
        end(Run.Status.SUCCEEDED, outcome, null);
    }

    /** @param result null if the run failed before its rows were counted */
    public void fail(@Nullable RunResult result, ShortlistException cause) {
        end(Run.Status.FAILED, result, RunFailure.of(cause));
    }

    public void interrupt() {
        end(Run.Status.INTERRUPTED, null, null);
    }

    /** Records the run's final status. If cancellation was requested, the run ends as cancelled even if its work succeeded or failed. */
    private void end(Run.Status status, @Nullable Object outcome, @Nullable RunFailure failure) {
        lease.ifHeld(handle -> {
            if (isCancelled()) {
                Runs.end(catalog, handle, run, Run.Status.CANCELLED);
            } else {
                handle.execute(
                        "update runs set outcome = ?, error = ? where id = ?",
                        outcome == null ? null : Json.write(outcome),
                        failure == null ? null : Json.write(failure),
                        run);
                Runs.end(catalog, handle, run, status);
            }
        });
    }

    private boolean isCancelled() {
        return catalog.one(Boolean.class, "select cancel_requested from runs where id = ?", run);
    }
}
