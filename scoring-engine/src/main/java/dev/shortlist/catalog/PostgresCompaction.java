package dev.shortlist.catalog;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Rewrites the tables of a PostgreSQL catalog that can name a customer, so that no deleted row stays in their files. */
final class PostgresCompaction {
    /** The tables to rewrite. The small ones come first, since compaction stops at the first table whose deleted rows cannot be cleared. */
    private static final List<String> TABLES = List.of(
            "jobs", "firings", "holdout_reports", "reports", "evaluations", "releases", "runs", "pieces", "audit");

    /** The catalog's own transactions end within moments, so it is worth trying again a few times. */
    private static final int ATTEMPTS = 8;

    private static final Duration PAUSE = Duration.ofMillis(250);

    private PostgresCompaction() {}

    /** Returns false if an older snapshot, such as that of a backup, can still see the deleted rows, so that PostgreSQL has kept them. */
    static boolean run(Handle handle) {
        String now = handle.select("select txid_current() % 4294967296")
                .mapTo(String.class)
                .one();
        boolean cleared = TABLES.stream().allMatch(table -> rewrite(handle, table, now));
        if (cleared) {
            // The planner's old statistics quote sample values. Only the database's owner may rewrite them, and others
            // get a warning.
            handle.execute("vacuum (full, skip_locked) pg_statistic");
        }
        return cleared;
    }

    /** Rewrites one table, and returns true if its {@code relfrozenxid} shows that no rows were kept for an older transaction. */
    private static boolean rewrite(Handle handle, String table, String transaction) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            long file = handle.select("select pg_relation_filenode(to_regclass(?))::bigint", table)
                    .mapTo(Long.class)
                    .one();
            // Waiting for the lock of a long reader would make every request wait behind this vacuum.
            handle.execute("vacuum (full, analyze, skip_locked) " + table);
            if (handle.select(
                            "select relfilenode::bigint <> ? and age(relfrozenxid) < age(cast(cast(? as text) as xid)) from pg_class where oid = to_regclass(?)",
                            file,
                            transaction,
                            table)
                    .mapTo(Boolean.class)
                    .one()) {
                return true;
            }
            Uninterruptibles.sleepUninterruptibly(PAUSE);
        }
        return false;
    }
}
