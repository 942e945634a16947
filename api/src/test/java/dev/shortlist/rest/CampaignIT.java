package dev.shortlist.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.cli.Cli;
import dev.shortlist.cli.Launcher;
import dev.shortlist.cli.SparkSubmit;
import dev.shortlist.model.Corpus;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class CampaignIT extends ServedTest {
    private static final String DATE = "2027-01-15";

    @Test
    void sparkSubmitTheCommandLineAndRestGiveOneList() throws Exception {
        String date = cli.json("demo", "--customers", 20_000).path("date").asText();
        String list = Files.readString(cli.workspace().resolve("demo/top.csv"));
        assertThat(list.lines()).hasSizeGreaterThan(100);
        cli.json("cancel", "release", 1, "--confirm");
        long again = analyst.send("POST", "/api/campaigns/demo-bakery-offer/releases", "{'date': '" + date + "'}")
                .json(201)
                .path("release")
                .asLong();
        assertThat(analyst.get("/api/releases/" + again + "/audience").body()).isEqualTo(list);
        cli.json("cancel", "release", again, "--confirm");
        Cli.Result submitted = SparkSubmit.bundled(directory)
                .run(
                        "release",
                        "demo-bakery-offer",
                        "--date",
                        date,
                        "--out",
                        "offer.csv",
                        "--workspace",
                        cli.workspace());
        assertThat(submitted.status()).as(submitted.err()).isZero();
        assertThat(directory.resolve("offer.csv")).hasContent(list);
    }

    @Test
    void twoProcessesAtOnceNeverBreakACap() throws Exception {
        firstRun();
        admin.send("PUT", "/api/settings", "{'contact_cap': {'contacts': 1, 'days': 7}}")
                .json(200);
        List<String> names = List.of("a", "b");
        names.forEach(name -> analyst.send("PUT", "/api/campaigns/" + name, "{'segment': 'x', 'model': 'x', 'top': 50}")
                .json(201));
        ExecutorService both = Executors.newFixedThreadPool(2);
        List<Future<Cli.Result>> results = both.invokeAll(names.stream()
                .<Callable<Cli.Result>>map(name -> () -> SparkSubmit.finish(
                        Launcher.of("release " + name + " --date " + DATE + " --out " + name
                                + ".csv --workspace workspace"),
                        directory))
                .toList());
        both.shutdown();
        for (Future<Cli.Result> result : results) {
            assertThat(result.get().status()).as(result.get().err()).isZero();
        }
        assertThat(names.stream()
                        .flatMap(name -> Corpus.table(directory.resolve(name + ".csv")).stream())
                        .map(row -> row.get("id")))
                .hasSize(100)
                .doesNotHaveDuplicates();
    }
}
