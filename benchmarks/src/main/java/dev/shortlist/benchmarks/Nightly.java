package dev.shortlist.benchmarks;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.json.Json;
import dev.shortlist.run.store.Lineage;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.storage.Folder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** An incremental run beside a full run of the same source. */
final class Nightly {
    private static final long ROWS = 10_000_000;

    private static final int REPEATS = 5;
    private static final int FILES = 5000;

    private Nightly() {}

    /** One of many Parquet files is written again before each run. */
    static void files() throws IOException {
        try (Bench bench = Bench.open()) {
            Path folder = bench.directory().resolve("files");
            bench.customers(ROWS)
                    .write()
                    .option("maxRecordsPerFile", ROWS / FILES)
                    .parquet(folder.toString());
            bench.define("files", Json.object().put("location", folder.toString()));
            Folder files = Folder.at(folder.toString());
            String changing = files.dataFiles().findFirst().orElseThrow().path();
            Bench.row("| Run | Rows fetched | CPU seconds |%n|---|--:|--:|");
            bench.run("files", "audit");
            Bench.row("| Full | %,d | %.1f |", ROWS, Bench.cpuSeconds(() -> bench.run("files", "audit")));
            List<Lineage.Increment> increments = new ArrayList<>();
            double[] seconds = DoubleStream.generate(() -> {
                        files.write(changing, out -> files.copy(changing, out));
                        return Bench.cpuSeconds(
                                () -> increments.add(requireNonNull(bench.run("files", "audit", RunSpec.Options.DEFAULT)
                                        .published()
                                        .lineage()
                                        .increment())));
                    })
                    .limit(3)
                    .sorted()
                    .toArray();
            Bench.row("| Incremental | %,d | %.1f |", increments.get(0).fetched(), Bench.median(seconds));
        }
    }

    /**
     * After 1% of a PostgreSQL table has changed.
     *
     * @param url as for {@link Pulling}
     */
    static void run(String url) throws IOException {
        try (Bench bench = Bench.open();
                Handle database = Jdbi.open(url, Pulling.login())) {
            Pulling.load(bench, url, 100_000);
            database.execute("drop table if exists nightly, nightly_deleted");
            database.execute("create table nightly as select copy * 100000 + id id, "
                    + Pulling.COLUMNS.replace("\"Income\"", "\"Income\" + copy \"Income\"")
                    + ", now() - case when id = 0 then interval '5 days' else interval '30 days' end updated from generate_series(0, "
                    + (ROWS / 100_000 - 1) + ") copy, benchmark_rows order by 1");
            database.execute("alter table nightly add primary key (id)");
            database.execute("create index on nightly (updated)");
            database.execute("create table nightly_deleted (id bigint, at timestamptz)");
            ObjectNode source = Pulling.source(url, "nightly");
            source.putObject("changes")
                    .put("updated", "updated")
                    .put("deleted", "nightly_deleted")
                    .put("deleted_at", "at");
            bench.define("nightly", source);
            database.execute("vacuum analyze nightly");
            double full = Bench.median(Bench.seconds(REPEATS, () -> bench.run("nightly", "audit")));
            database.execute("update nightly set \"Hours\" = \"Hours\" + 1, updated = now() where id % 1000 < 8");
            database.execute("insert into nightly select id + " + ROWS + ", " + Pulling.COLUMNS
                    + ", now() from nightly where id % 1000 = 500");
            database.execute(
                    "with gone as (delete from nightly where id % 1000 = 999 returning id) insert into nightly_deleted select id, now() from gone");
            database.execute("vacuum analyze nightly, nightly_deleted");
            List<Lineage.Increment> increments = new ArrayList<>();
            // Each is removed, so that the next meets the same changes.
            double incremental = Bench.median(Bench.seconds(REPEATS, () -> {
                Run run = bench.run("nightly", "audit", RunSpec.Options.DEFAULT);
                increments.add(requireNonNull(run.published().lineage().increment()));
                bench.engine().runs().remove(run.id());
            }));
            Bench.row(
                    "| Run | Rows fetched | Seconds |%n|---|--:|--:|%n| Full | %,d | %.1f |%n| Incremental | %,d | %.1f |",
                    ROWS, full, increments.get(0).fetched(), incremental);
            database.execute("drop table nightly, nightly_deleted, benchmark_rows");
        }
    }
}
