package dev.shortlist.catalog;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;

/**
 * The exclusive right to work on a run, a job or an export, stored in its catalog row as a status, a holder and an
 * expiry time. A lease expires after 30 seconds unless it is renewed. Only the holder can finish the work, so a process
 * that was presumed dead and wakes up cannot record a result.
 */
public final class Lease {
    public static final Duration TERM = Duration.ofSeconds(30);

    /** Identifies the scope in which process ids are comparable: one boot, PID namespace and user. Empty if the scope is unknown. */
    private static final String PROCESS_SPACE = processSpace();

    private record Held(long id, String holder, long until) {}

    private final Catalog catalog;
    private final String table;
    private final long id;
    private final String token = UUID.randomUUID().toString().substring(0, 8);
    private final String holder = PROCESS_SPACE + " " + ProcessHandle.current().pid() + " " + token;

    private Lease(Catalog catalog, String table, long id) {
        this.catalog = catalog;
        this.table = table;
        this.id = id;
    }

    /** Marks a row as running in this process. */
    public static Lease take(Catalog catalog, String table, long id) {
        Lease lease = new Lease(catalog, table, id);
        catalog.execute(
                "update " + table + " set status = 'running', lease_holder = ?, lease_until = ? where id = ?",
                lease.holder,
                catalog.leaseTime().plus(TERM).toEpochMilli(),
                id);
        return lease;
    }

    /** Ends, in one transaction, the rows whose leases have lapsed or whose holders are known to be gone. */
    public static void endLapsed(Catalog catalog, String table, BiConsumer<Handle, Long> end) {
        if (!lapsed(catalog, table).isEmpty()) {
            catalog.change(handle -> lapsed(catalog, table).forEach(id -> end.accept(handle, id)));
        }
    }

    public long id() {
        return id;
    }

    /** Returns a random token that is unique to this lease, so that two holders of the same row never write to the same files. */
    public String token() {
        return token;
    }

    /** Runs an action that may take longer than the lease's 30-second term, and renews the lease meanwhile. */
    public void holdDuring(Runnable action) {
        Duration pause = TERM.dividedBy(6);
        try (Repeater timer = new Repeater("lease")) {
            timer.every(pause, pause, "The lease of " + table + " " + id + " was not renewed", this::renew);
            action.run();
        }
    }

    /** Extends the lease to 30 seconds from now. Returns false if this process no longer holds the lease. */
    public boolean renew() {
        return ifHeld(handle -> handle.execute(
                "update " + table + " set lease_until = ? where id = ?",
                catalog.leaseTime().plus(TERM).toEpochMilli(),
                id));
    }

    /** Makes a change and returns true, unless the lease is lost. */
    public boolean ifHeld(Consumer<Handle> change) {
        return catalog.write(handle -> {
            boolean held = catalog.exists(
                    "select 1 from " + table + " where id = ? and status = 'running' and lease_holder = ?", id, holder);
            if (held) {
                change.accept(handle);
            }
            return held;
        });
    }

    private static List<Long> lapsed(Catalog catalog, String table) {
        String query =
                "select id, lease_holder as holder, lease_until as until from " + table + " where status = 'running'";
        return catalog.list(Held.class, query).stream()
                .filter(held -> held.until < catalog.leaseTime().toEpochMilli() || isGone(held.holder))
                .map(Held::id)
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
}
