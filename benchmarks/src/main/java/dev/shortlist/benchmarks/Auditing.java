package dev.shortlist.benchmarks;

import com.google.common.collect.ImmutableMap;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.service.AuditService;
import dev.shortlist.service.Page;
import java.io.IOException;
import java.time.LocalDate;
import java.util.Map;

/** Times searches of an audit log of a million synthetic entries, beside the database's own scan of the table. */
final class Auditing {
    private Auditing() {}

    static void run() throws IOException {
        try (Bench bench = Bench.open()) {
            Catalog catalog = bench.engine().catalog();
            // There is one entry a minute from 2025 on, and half of them are by one program.
            catalog.execute("""
                    insert into audit (logged_at, actor, role, action, subject, detail)
                    with recursive numbers(n) as (select 1 union all select n + 1 from numbers where n < 1000000)
                    select 1735689600000 + n * 60000,
                      case when n % 2 = 0 then 'nightly' else 'Person ' || (n % 400) || ' <https://login.example.com#' || (n % 400) || '>' end,
                      'analyst', case when n % 1000 = 1 then 'approved' else 'downloaded' end, 'release ' || (n / 20),
                      n || ' customers to a download, 0 withheld, SHA-256 ' || hex(randomblob(32))
                    from numbers""");
            LocalDate day = LocalDate.of(2025, 1, 2);
            Map<String, AuditService.Query> searches = ImmutableMap.of(
                    "One person", new AuditService.Query("Person 7", null, null, null, null),
                    "An early object", new AuditService.Query(null, null, "release 3", null, null),
                    "An early day", new AuditService.Query(null, null, null, day, day),
                    "The busiest actor and a kind, with no match",
                            new AuditService.Query("nightly", null, "token", null, null),
                    "All five filters", new AuditService.Query("nightly", "downloaded", "release", day, day));
            AuditService audit = bench.services().auditSearch();
            System.out.println("| Search | Seconds |\n|---|--:|");
            print(
                    "The database scans the table",
                    () -> catalog.one(Long.class, "select count(*) from audit where detail = ''"));
            searches.forEach((name, query) -> print(name, () -> audit.find(Bench.CALLER, query, new Page(0, 100))));
        }
    }

    private static void print(String name, Runnable search) {
        System.out.printf("| %s | %.2f |%n", name, Bench.median(Bench.seconds(3, search)));
    }
}
