package dev.shortlist.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.export.FileDestination;
import dev.shortlist.json.Json;
import dev.shortlist.request.DefinitionReader;
import dev.shortlist.service.Precondition;
import dev.shortlist.service.PreviewRequest;
import java.io.IOException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Previews and releases of a ten-million-row run, beside Spark's floor and the same selection on Datasets. */
final class Selecting {
    private static final long ROWS = 10_000_000;
    private static final String FILTERS = "top: 30%, control: 10%, exclude: [{where: email is null}, {where: Age > 75}";
    private static final String OPT_OUTS = ", {segment: opted-out, consent: true}";

    private Selecting() {}

    static void run() throws IOException {
        try (Bench bench = Bench.open()) {
            String data = bench.directory().resolve("customers").toString();
            bench.spark()
                    .read()
                    .parquet(bench.parquet(ROWS, "id"))
                    .selectExpr(
                            "*", "id div 3 household", "if(id % 20 = 0, null, concat('c', id, '@example.com')) email")
                    .write()
                    .parquet(data);
            bench.spark().range(0, ROWS, 10).selectExpr("id + 1 id").write().parquet(data + "-out");
            bench.define("customers", Json.object().put("location", data), "household", "email", "Age");
            bench.define("opted-out", Json.object().put("location", data + "-out"));
            Dataset<Row> run = bench.run("customers", "audit")
                    .scores(bench.engine().folder())
                    .rows()
                    .dataset(bench.spark(), bench.engine().folder());
            Dataset<Row> optOuts = bench.spark().read().parquet(data + "-out");
            double floor = bench.floor(data);
            Bench.row(
                    "| Ten million rows | Seconds | Times the floor | On Datasets | Times as fast |%n|---|--:|--:|--:|--:|%n| Floor | %.1f | 1.0 | | |",
                    floor);
            compare(
                    bench,
                    "A preview: two filters, the cut and a control",
                    FILTERS + "]",
                    new DatasetSelection(run, null, false),
                    floor);
            compare(
                    bench,
                    "With a million opt-outs too",
                    FILTERS + OPT_OUTS + "]",
                    new DatasetSelection(run, optOuts, false),
                    floor);
            compare(
                    bench,
                    "With households too",
                    FILTERS + OPT_OUTS + "], one_per: household",
                    new DatasetSelection(run, optOuts, true),
                    floor);
            double seconds = Bench.median(Bench.seconds(3, () -> {
                Releaser.Released released = bench.services()
                        .releases()
                        .order(
                                Bench.CALLER,
                                new Releaser.Order(
                                        "offer",
                                        bench.engine().catalog().today(),
                                        true,
                                        Confirmation.GIVEN,
                                        List.of(),
                                        null))
                        .get();
                bench.services()
                        .exports()
                        .export(
                                Bench.CALLER,
                                released,
                                List.of(),
                                List.of(FileDestination.at(
                                        data + ".csv", bench.engine().folder(), List.of())));
            }));
            Bench.row(
                    "| A release of that, with its list written as CSV | %.1f | %.1f | | |", seconds, seconds / floor);
        }
    }

    /** What a long contact history adds to a small preview. */
    static void history() throws IOException {
        try (Bench bench = Bench.open()) {
            bench.define("customers", Json.object().put("location", bench.parquet(2000, "id")));
            bench.run("customers", "audit");

            Bench.row("| Releases in the cap's window | CPU seconds of a preview of 2,000 |%n|--:|--:|");
            LocalDate today = LocalDate.now(ZoneOffset.UTC);
            int made = 0;
            for (int releases : new int[] {3, 300}) {
                define(bench, "top: 30%");
                while (made < releases) {
                    Releaser.Order order = new Releaser.Order(
                            "offer", today.minusDays(++made), false, Confirmation.NOT_GIVEN, List.of(), null);
                    requireNonNull(bench.services()
                            .releases()
                            .order(Bench.CALLER, order)
                            .get());
                }
                define(bench, "top: 30%, contact_cap: {contacts: 2, days: 400}");
                Bench.row(
                        "| %d | %.1f |",
                        releases,
                        Bench.median(IntStream.range(0, 15)
                                .mapToDouble(unused -> Bench.cpuSeconds(() -> preview(bench)))
                                .sorted()
                                .toArray()));
            }
        }
    }

    private static void compare(Bench bench, String title, String rules, DatasetSelection peer, double floor) {
        define(bench, rules);
        long[] selected = new long[2];
        double[] seconds =
                Bench.inTurns(3, List.of(() -> selected[0] = preview(bench), () -> selected[1] = peer.preview()));
        Preconditions.checkState(
                selected[0] == selected[1], "The peer selects %s, and not %s", selected[1], selected[0]);
        Bench.row(
                "| %s | %.1f | %.1f | %.1f | %.1f |",
                title, seconds[0], seconds[0] / floor, seconds[1], seconds[1] / seconds[0]);
    }

    static void define(Bench bench, String rules) {
        byte[] campaign = ("{segment: customers, model: audit, " + rules + "}").getBytes(UTF_8);
        DefinitionReader.campaigns(bench.services())
                .put(Bench.CALLER, "offer", () -> Json.parseYaml(campaign, "The campaign"), new Precondition.None());
    }

    private static long preview(Bench bench) {
        return bench.services()
                .campaigns()
                .preview(
                        Bench.CALLER,
                        "offer",
                        new PreviewRequest(bench.engine().catalog().today(), null, null, Releaser.Depths.WITHOUT))
                .get()
                .summary()
                .totals()
                .selected();
    }
}
