package dev.shortlist.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.shortlist.storage.Folder;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/** Everything else that a user can call, on the data of a {@link Week}, beside the nearest SQL in DuckDB where there is any. */
final class OtherJobs {
    private static final String CSV = "text/csv";
    private static final String XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
    private static final String OUTCOMES = "'outcomes': 'purchases', 'response': 'amount >= 0'";

    private final Week week;
    private final Rest rest;
    private final DuckWeek duck;
    private final Path directory;
    private final Path file;

    OtherJobs(Week week) {
        this.week = week;
        rest = week.rest();
        duck = week.duck();
        directory = week.bench().directory();
        file = directory.resolve("answer");
    }

    void timeEveryJob() {
        week.bench().run("customers", "audit");
        week.showToDuck(week.bench().run("customers", "audit"));
        define("settings: {holdout: 5%}");
        week.command("apply " + directory.resolve("shortlist.yaml"));
        Selecting.define(week.bench(), Week.RULES);
        rest.download(
                rest.post("/api/campaigns/offer/releases", "{'date': '2025-12-29'}")
                        .path("release")
                        .asLong(),
                file);
        rest.download(
                rest.post("/api/campaigns/offer/releases", Week.RELEASE)
                        .path("release")
                        .asLong(),
                file);
        week.showToDuck(2);
        String key = duck.first("select _key from selected where outcome = 'selected' limit 1");
        sources();
        figures();
        lists();
        contacts();
        time(
                "`explain`",
                () -> rest.get("/api/releases/2/customers/" + key),
                "from selected where _key = '" + key + "'",
                "explain 2 " + key);
        time(
                "`customer`",
                () -> rest.get("/api/customers/" + key),
                "select _key from ranked where _key = '" + key + "' union all select id from read_csv('"
                        + directory.resolve("customers.csv") + "') where id = '" + key + "'",
                "customer " + key);
        time(
                "`why`",
                () -> rest.get("/api/runs/2/why/" + key),
                "from customers where id = '" + key + "'",
                "why 2 " + key);
        for (String page : List.of(
                "",
                "sources",
                "sources/customers",
                "segments",
                "models",
                "models/audit",
                "runs",
                "runs/2",
                "runs/2/scores",
                "campaigns",
                "campaigns/offer",
                "new-campaign",
                "releases/2",
                "results",
                "customers?key=" + key,
                "settings",
                "audit")) {
            time(
                    "Console page `/" + page.replace(key, "") + "`",
                    () -> rest.save("/" + page, "text/html", file),
                    null,
                    null);
        }
        AtomicInteger next = new AtomicInteger();
        Supplier<String> another =
                () -> duck.first("select id from customers limit 1 offset " + next.incrementAndGet());
        time(
                "`erase` of one key",
                () -> rest.post("/api/erasures", "{'keys': ['" + another.get() + "']}"),
                "copy (from customers) to '" + file + "' (format parquet)",
                "erase " + another.get());
        time("`apply`", null, null, "apply " + directory.resolve("shortlist.yaml"));
        time("`prune`", null, null, "prune --older-than 1s");
    }

    private void sources() {
        time("Sample", () -> rest.get("/api/sources/customers/sample"), "from customers limit 20", null);
        time(
                "Count",
                () -> rest.post("/api/sources/customers/count", "{'where': 'Age >= 30'}"),
                "select count(*) from customers where Age >= 30",
                null);

        Path csv = directory.resolve("customers.csv");
        duck.execute("copy (from customers limit 1000000) to '" + csv + "'");
        time(
                "Upload up to a million rows of CSV",
                () -> rest.upload("PUT", "/api/sources/up?key=id", csv, CSV),
                "select max(columns(*)) from read_csv('" + csv + "', all_varchar = true)",
                null);
        Path sheet = directory.resolve("sheet.xlsx");
        time(
                "Download a list as Excel",
                () -> rest.save("/api/releases/2/audience?format=xlsx", XLSX, sheet),
                null,
                null);
        time("Upload that list", () -> rest.upload("PUT", "/api/sources/sheet?key=id", sheet, XLSX), null, null);
    }

    private void figures() {
        time(
                "Preview with the slider",
                () -> rest.post("/api/campaigns/offer/preview", "{'depths': true}"),
                "select count(*) from (select min(rank) from ranked anti join opted_out on _key = id group by household)",
                "preview offer");
        time(
                "Review",
                () -> rest.get("/api/releases/2/review"),
                "select count(*) from selected join selected other using (_key)",
                "review 2");
        String profile =
                "select count(*), region, approx_count_distinct(columns('email|address|household')) from ranked ";
        time(
                "Profile of a run",
                () -> rest.get("/api/runs/2/profile"),
                profile + "group by region, rank < 500000",
                "profile 2");
        time(
                "Profile of a release",
                () -> rest.get("/api/releases/2/profile"),
                profile + "left join selected using (rank) group by region, cell",
                null);
        time(
                "Evaluate `--against`",
                () -> rest.post("/api/runs/2/evaluations", "{" + OUTCOMES + ", 'against': 1}"),
                "select count(id) from ranked full join ranked other using (_key) left join (select distinct id from purchases) on _key = id",
                "evaluate 2 --outcomes purchases --response amount>=0 --against 1");
        time(
                "Holdout report",
                () -> rest.post(
                        "/api/holdout_reports",
                        "{" + OUTCOMES + ", 'segment': 'customers', 'from': '2026-01-01', 'to': '2026-01-31'}"),
                "select count(*), sum(amount), count(_key) from customers left join (select id, sum(amount) amount from purchases group by id) using (id)"
                        + " left join selected on _key = id group by hash(id) % 20 = 0",
                null);
    }

    private void lists() {
        time(
                "Download the top 30% of a run",
                () -> rest.save("/api/runs/2/scores?top=30%25", CSV, file),
                "copy (from ranked where rank <= 0.3 * (select count(*) from ranked)) to '" + file + "' (format csv)",
                null);
        time(
                "Download the holdout",
                () -> rest.save("/api/segments/customers/holdout", CSV, file),
                "copy (select distinct id from customers where hash(id) % 20 = 0 order by id) to '" + file
                        + "' (format csv)",
                null);
        String labelled =
                "select c.*, date '2026-01-05' as_of, (p.id is not null)::int as label from customers c left join (select distinct id from purchases"
                        + " where date between '2026-01-06' and '2026-02-04') p using (id)";
        time(
                "Training set as Parquet",
                () -> rest.save(
                        "/api/segments/customers/dataset?as_of=2026-01-05&outcomes=purchases&format=parquet",
                        "*/*",
                        file),
                "copy (" + labelled + ") to '" + file + "' (format parquet)",
                "dataset --segment customers --as-of 2026-01-05 --outcomes purchases --out "
                        + directory.resolve("train.parquet"));
        AtomicInteger batch = new AtomicInteger();
        time(
                "Bounces, 2% of a list",
                () -> {
                    duck.copy(
                            "select _key id from selected where outcome = 'selected' and rank % 50 = "
                                    + batch.incrementAndGet(),
                            "csv");
                    rest.upload("POST", "/api/releases/2/undelivered", directory.resolve("duck.csv"), CSV);
                },
                "select count(*) from selected join '" + directory.resolve("duck.csv") + "' on _key = id",
                null);
        String database = "jdbc:sqlite:" + directory.resolve("crm.db");
        Jdbi.create(database).useHandle(handle -> handle.execute("create table contacts (id text)"));
        define("sources: {sqlite: {location: '" + database + "', table: contacts, key: id}}");
        week.command("apply " + directory.resolve("shortlist.yaml"));
        time("`export --out`", null, null, "export 2 --out " + directory.resolve("list.csv"));
        time("`export --out-table`, to SQLite", null, null, "export 2 --out-table sqlite:offer");
    }

    /** The history has the week's two releases, which selected the same customers. */
    private void contacts() {
        String history =
                "select _key, 'offer' campaign, run, offer, cell, 'email' channel, send_date, send_date exported_on, false bounced, 'customer' entity, 'exported' state, false pruned from selected, range(2)";
        for (String format : List.of("csv", "parquet")) {
            time(
                    "Contact history as " + format,
                    () -> rest.save("/api/contacts?from=2025-12-01&to=2026-01-31&format=" + format, "*/*", file),
                    "copy (" + history + ") to '" + file + "' (format " + format + ")",
                    "export --contacts --from 2025-12-01 --to 2026-01-31 --out "
                            + directory.resolve("contacts." + format));
        }
        define(
                "campaigns: {reminder: {segment: customers, channel: post, top: 10%, exclude: [{segment: opted_out, consent: true, channel: post}],"
                        + " contact_cap: [{contacts: 3, days: 30}, {contacts: 1, days: 30, channel: post}]}}");
        week.command("apply " + directory.resolve("shortlist.yaml"));
        String sample =
                "from customers anti join opted_out using (id) anti join selected on _key = id order by hash(id) limit (select count(*) // 10 from customers)";
        String date = " --date " + WeekData.SEND_DATE;
        time(
                "Preview with no model and two caps",
                () -> rest.post("/api/campaigns/reminder/preview", "{'date': '" + WeekData.SEND_DATE + "'}"),
                "select count(*) from (select id " + sample + ")",
                "preview reminder" + date);
        time(
                "Release with no model, and download",
                () -> rest.download(
                        rest.post("/api/campaigns/reminder/releases", Week.RELEASE)
                                .path("release")
                                .asLong(),
                        file),
                "copy (select id, email, address, household, region " + sample + ") to '" + file + "' (format csv)",
                "release reminder --revise --confirm --out " + directory.resolve("reminder.csv") + date);
    }

    private void define(String yaml) {
        Folder.at(directory.toString()).write("shortlist.yaml", out -> out.write(yaml.getBytes(UTF_8)));
    }

    /** Prints the seconds of each way of doing a job that is given. */
    private void time(String job, @Nullable Runnable warm, @Nullable String sql, @Nullable String command) {
        if (!Pattern.compile(System.getProperty("shortlist.job", ""))
                .matcher(job)
                .find()) {
            return;
        }
        double ours = warm == null ? Double.NaN : Bench.median(Bench.seconds(Week.ROUNDS, warm));
        double peer = sql == null ? Double.NaN : Bench.median(Bench.seconds(Week.ROUNDS, () -> duck.execute(sql)));
        double cold = command == null ? Double.NaN : Bench.seconds(() -> week.command(command));
        System.out.println(
                String.format(Locale.ROOT, "| %s | %.2f | %.2f | %.1f | %.1f |", job, ours, peer, ours / peer, cold)
                        .replace("NaN ", ""));
    }
}
