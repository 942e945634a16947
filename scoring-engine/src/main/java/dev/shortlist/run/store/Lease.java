package dev.shortlist.run.store;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.base.Splitter;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The right to work on a run. It lapses unless it is renewed, and only its holder can end the run; so a process that
 * was thought dead and wakes up can publish nothing.
 */
public final class Lease {
    static final Duration TERM = Duration.ofSeconds(30);

    /** Where process numbers mean the same: one boot of one machine, and one container. Empty if that is not known. */
    private static final String PROCESS_SPACE = processSpace();

    /** The document of a run that has succeeded. */
    private record Published(
            @JsonUnwrapped RunResult result, @JsonUnwrapped RankedScores ranking) {}

    private final Catalog catalog;
    private final long run;
    private final String token = UUID.randomUUID().toString().substring(0, 8);
    private final String holder = PROCESS_SPACE + " " + ProcessHandle.current().pid() + " " + token;

    private Lease(Catalog catalog, long run) {
        this.catalog = catalog;
        this.run = run;
    }

    static Lease take(Catalog catalog, Handle handle, long run) {
        Lease lease = new Lease(catalog, run);
        handle.execute(
                "update runs set status = 'running', lease_holder = ?, lease_until = ? where id = ?",
                lease.holder,
                catalog.now().plus(TERM).toEpochMilli(),
                run);
        return lease;
    }

    /** Marks as interrupted the runs whose leases have lapsed, or whose holders are known to be gone. */
    static void endLapsed(Catalog catalog) {
        if (!catalog.read(handle -> lapsed(catalog, handle)).isEmpty()) {
            catalog.change(
                    handle -> lapsed(catalog, handle).forEach(id -> Runs.end(handle, id, Run.Status.INTERRUPTED)));
        }
    }

    private static List<Long> lapsed(Catalog catalog, Handle handle) {
        return handle
                .select("select id, lease_holder, lease_until from runs where status = 'running'")
                .map((row, context) -> row.getLong(3) < catalog.now().toEpochMilli() || isGone(row.getString(2))
                        ? List.of(row.getLong(1))
                        : List.<Long>of())
                .list()
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    private static boolean isGone(String holder) {
        List<String> parts = Splitter.on(' ').splitToList(holder);
        return !PROCESS_SPACE.isEmpty()
                && parts.get(0).equals(PROCESS_SPACE)
                && !Files.exists(Path.of("/proc", parts.get(1)));
    }

    private static String processSpace() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip()
                    + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"))
                    + System.getProperty("user.name").replace(' ', '_');
        } catch (IOException e) {
            return "";
        }
    }

    public long run() {
        return run;
    }

    /** Differs between the leases of a run, so that their files never meet. */
    public String token() {
        return token;
    }

    /** False if the work should stop: the run was cancelled, or the lease is lost. */
    public boolean renew(@Nullable Progress progress) {
        return catalog.write(handle -> handle.execute(
                                "update runs set lease_until = ?, progress = ? where id = ? and status = 'running' and lease_holder = ?",
                                catalog.now().plus(TERM).toEpochMilli(),
                                progress == null ? null : Json.write(progress),
                                run,
                                holder)
                        == 1
                && !isCancelled(handle));
    }

    public void recordPieces(List<Runs.PieceTiming> pieces) {
        ifHeld(handle -> {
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
    public void publish(RunResult result, RankedScores ranking) {
        end(Run.Status.SUCCEEDED, new Published(result, ranking), null);
    }

    /** @param result null if it did not get as far as counting */
    public void fail(@Nullable RunResult result, ShortlistException cause) {
        end(Run.Status.FAILED, result, RunFailure.of(cause));
    }

    public void interrupt() {
        end(Run.Status.INTERRUPTED, null, null);
    }

    /** A cancelled run ends as cancelled, however its work did. */
    private void end(Run.Status status, @Nullable Object outcome, @Nullable RunFailure failure) {
        ifHeld(handle -> {
            if (isCancelled(handle)) {
                Runs.end(handle, run, Run.Status.CANCELLED);
            } else {
                handle.execute(
                        "update runs set outcome = ?, error = ? where id = ?",
                        outcome == null ? null : Json.write(outcome),
                        failure == null ? null : Json.write(failure),
                        run);
                Runs.end(handle, run, status);
            }
        });
    }

    private void ifHeld(Consumer<Handle> change) {
        catalog.change(handle -> {
            if (handle.select(
                                    "select count(*) from runs where id = ? and status = 'running' and lease_holder = ?",
                                    run,
                                    holder)
                            .mapTo(Long.class)
                            .one()
                    == 1) {
                change.accept(handle);
            }
        });
    }

    private boolean isCancelled(Handle handle) {
        return handle.select("select cancel_requested from runs where id = ?", run)
                .mapTo(Boolean.class)
                .one();
    }
}
