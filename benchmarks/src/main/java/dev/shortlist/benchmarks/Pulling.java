package dev.shortlist.benchmarks;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.json.Json;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.registry.RankOverrides;
import java.io.IOException;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/**
 * A run on a PostgreSQL table, beside the same run on Spark's own JDBC reader, tuned by hand: the true bounds, the
 * best of several partition counts, and a large fetch size.
 */
final class Pulling {
    static final String COLUMNS =
            Bench.INPUTS.stream().map(name -> '"' + name + '"').collect(joining(", "));

    private static final long ROWS = 5_000_000;

    private Pulling() {}

    /** @param url of a database in which tables may be made; its password is in SHORTLIST_TEST_PASSWORD */
    static void run(String url) throws IOException {
        Properties login = login();
        try (Bench bench = Bench.open();
                Handle database = Jdbi.open(url, login)) {
            load(bench, url, ROWS);
            System.out.println("| Keys | Shortlist, seconds | Spark's reader | Times as fast |\n|---|--:|--:|--:|");
            // Skewed keys: nineteen in twenty are dense, and the rest come from a system that numbers far higher.
            for (String keys : List.of("even", "skewed")) {
                database.execute("drop table if exists benchmark");
                database.execute("create table benchmark as select "
                        + (keys.equals("even")
                                ? "id"
                                : "case when id < " + ROWS * 19 / 20 + " then id else id * 1000 end")
                        + " id, " + COLUMNS + " from benchmark_rows order by 1");
                database.execute("alter table benchmark add primary key (id)");
                database.execute("vacuum analyze benchmark");
                long highest = database.select("select max(id) from benchmark")
                        .mapTo(Long.class)
                        .one();
                bench.define("ours", source(url, "benchmark"));
                for (int partitions : List.of(2, 8)) {
                    bench.spark()
                            .read()
                            .option("fetchsize", 10_000)
                            .jdbc(url, "benchmark", "id", 0, highest, partitions, login)
                            .createOrReplaceGlobalTempView("tuned" + partitions);
                    bench.define("theirs" + partitions, Json.object().put("table", "global_temp.tuned" + partitions));
                }
                double[] seconds = Bench.inTurns(
                        5,
                        Stream.of("ours", "theirs2", "theirs8")
                                .<Runnable>map(segment -> () -> bench.run(segment, "audit"))
                                .toList());
                double theirs = Math.min(seconds[1], seconds[2]);
                Bench.row("| %s | %.1f | %.1f | %.2f |", keys, seconds[0], theirs, theirs / seconds[0]);
            }
            database.execute("drop table benchmark, benchmark_rows");
        }
    }

    /** Five copies of one model in one pass, beside five runs. */
    static void severalModels(String url) throws IOException {
        try (Bench bench = Bench.open();
                Handle database = Jdbi.open(url, login())) {
            load(bench, url, ROWS);
            database.execute("alter table benchmark_rows add primary key (id)");
            database.execute("cluster benchmark_rows using benchmark_rows_pkey");
            database.execute("vacuum analyze benchmark_rows");
            bench.define("customers", source(url, "benchmark_rows"));
            List<String> models = List.of("a", "b", "c", "d", "e");
            for (String model : models) {
                bench.engine()
                        .models()
                        .adding(model, RankOverrides.NONE)
                        .add(ModelFile.of(Workload.corpusModel("PyXGBoostAudit")));
            }
            double[] seconds = Bench.inTurns(
                    3,
                    List.of(
                            () -> bench.runTogether("customers", models),
                            () -> models.forEach(model -> bench.run("customers", model))));
            System.out.println("| One pass, seconds | Five runs | Share |\n|--:|--:|--:|");
            Bench.row("| %.1f | %.1f | %.0f%% |", seconds[0], seconds[1], 100 * seconds[0] / seconds[1]);
            database.execute("drop table benchmark_rows");
        }
    }

    static Properties login() {
        Properties login = new Properties();
        login.setProperty("password", System.getenv("SHORTLIST_TEST_PASSWORD"));
        return login;
    }

    /** Fills the table benchmark_rows with synthetic customers. */
    static void load(Bench bench, String url, long rows) throws IOException {
        bench.customers(rows)
                .write()
                .mode("overwrite")
                .option("batchsize", 10_000)
                .option("reWriteBatchedInserts", "true")
                .jdbc(url, "benchmark_rows", login());
    }

    static ObjectNode source(String url, String table) {
        return Json.object().put("location", url).put("table", table).put("password_env", "SHORTLIST_TEST_PASSWORD");
    }
}
