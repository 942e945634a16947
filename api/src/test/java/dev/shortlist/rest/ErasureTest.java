package dev.shortlist.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.cli.Cli;
import dev.shortlist.model.Pmml;
import dev.shortlist.privacy.Eraser;
import dev.shortlist.service.ErasureService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.api.java.JavaSparkContext;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

class ErasureTest extends ServedTest {
    /** The keys of Zoe, who is sent everything, and of Yan, who is rejected; and values that only they have. */
    private static final List<String> RARE = List.of(
            "ZOE-7741", "YAN-5512", "zoe.q@rare.example", "Quaintville", "98765.4321", "not-a-number-yan", "Zeppelin");

    private static final String CSV = "text/csv";

    /** Tasks that wait for this keep Spark's cores busy, and so hold a run at its first job. */
    private static final Semaphore CORES_FREED = new Semaphore(0);

    private static String customers(String newline) {
        return "Customers of January" + newline + "id,x,email,town" + newline
                + IntStream.rangeClosed(1, 120)
                        .mapToObj(i -> "K" + i + "," + 1000 * i + ",c" + i + "@example.com,"
                                + (i == 7 ? "\"Two" + newline + "Lines\"" : "T" + i % 2) + newline
                                + (i == 30
                                        ? " ZOE-7741,98765.4321,zoe.q@rare.example,\"Quaintville" + newline + "North\""
                                                + newline + newline + "YAN-5512,not-a-number-yan,y@example.com,T1"
                                                + newline
                                        : ""))
                        .collect(joining());
    }

    /** What is in the catalog, where that is no file of the workspace. */
    String catalogText() {
        return "";
    }

    private void assertGone() throws IOException {
        for (String rare : RARE) {
            assertThat(StoredBytes.holding(cli.workspace(), rare)).as(rare).isEmpty();
            assertThat(catalogText()).doesNotContain(rare);
        }
    }

    private void upload(String source, String csv) {
        assertThat(admin.send("PUT", "/api/sources/" + source, csv.getBytes(UTF_8), "Content-Type", CSV)
                        .status())
                .isLessThan(300);
    }

    private void run(int id, String options, String status) {
        admin.send("POST", "/api/runs", "{'segment': 'all', 'model': 'x'" + options + "}")
                .json(202);
        assertThat(admin.awaitEnd(id).path("status").asText()).isEqualTo(status);
    }

    private void plant() throws IOException {
        addModel();
        upload("crm?key=id", customers("\n"));
        upload("crm?key=id", customers("\r\n"));
        upload("out?key=id", "id\nK120\n");
        upload("staff", "id,note\nS1,seed\nZOE-7741,Zeppelin\n");
        upload("sales?key=id", "id,date,amount\nZOE-7741,2025-01-16,5\nK119,2025-01-16,7\nYAN-5512,2025-01-16,1\n");
        admin.send("PUT", "/api/segments/all", "{'source': 'crm', 'keep': ['email', 'town']}")
                .json(201);
        admin.send("PUT", "/api/segments/out", "{'source': 'out'}").json(201);
        run(1, ", 'max_rejects': 0", "failed");
        run(2, "", "succeeded");
        admin.send(
                        "PUT",
                        "/api/campaigns/c",
                        "{'segment': 'all', 'model': 'x', 'top': '50%', 'per': 'town', 'exclude': [{'segment': 'out', 'consent': true}]}")
                .json(201);
        admin.send("POST", "/api/campaigns/c/releases", "{'date': '2025-01-15'}")
                .json(201);
        admin.get("/api/releases/1/audience");
        admin.send("POST", "/api/releases/1/undelivered", "id\nZOE-7741\nK118\n", "Content-Type", CSV)
                .json(200);
        admin.send("POST", "/api/campaigns/c/releases", "{'date': '2025-01-22'}")
                .json(201);
        admin.get("/api/releases/1/audience");
        admin.send("POST", "/api/releases/1/reports", "{'outcomes': 'sales'}").json(201);
        admin.get("/api/runs/2/scores?top=5", "Accept", CSV);
        admin.get("/api/runs/2/scores?offset=20&limit=5");
        admin.get("/api/runs/2/why/ZOE-7741").json(200);
    }

    /** Her score may stay as the cutoff of a percentile, which is a total. So it must differ from the planted input. */
    private void addModel() {
        admin.send(
                        "POST",
                        "/api/models/x/versions",
                        new String(Pmml.sumOf("x"), UTF_8)
                                .replace("coefficient='1'", "coefficient='2'")
                                .getBytes(UTF_8))
                .json(201);
    }

    @Test
    void oneDocumentHasAllOfHerAndAfterTheErasureNoByteDoes() throws IOException {
        plant();
        JsonNode zoe = analyst.get("/api/customers/ZOE-7741").json(200);
        assertThat(Stream.of("scores", "decisions", "contacts", "bounces", "uploads")
                        .map(part -> zoe.path(part).size()))
                .containsExactly(1, 2, 2, 1, 4);
        assertThat(zoe.toString()).contains("zoe.q@rare.example", "Zeppelin", "Quaintville");
        assertThat(cli.json("customer", "YAN-5512").path("rejects").findValuesAsText("value"))
                .containsExactly("not-a-number-yan", "not-a-number-yan");
        for (String rare : RARE) {
            assertThat(StoredBytes.holding(cli.workspace(), rare)).as(rare).isNotEmpty();
        }
        List<String> paths = List.of(
                "/api/runs/2/scores/K98",
                "/api/runs/2/scores/K99",
                "/api/runs/2/distribution",
                "/api/releases/1/customers/K98",
                "/api/releases/2/customers/K3",
                "/api/releases/1/customers/K118",
                "/api/releases/1/audience");
        List<String> before = paths.stream().map(path -> admin.get(path).body()).toList();
        String list = admin.get("/api/releases/2/audience").body();
        JsonNode rows = admin.get("/api/runs/2").json(200).path("rows");
        List<String> untouched = StoredBytes.holding(cli.workspace(), "c1@example.com");

        assertThat(admin.send("POST", "/api/erasures", "{'keys': ['K1', 'zoe-7741']}")
                        .errors(400)
                        .get(0))
                .contains("zoe-7741", "ZOE-7741", "confirm");
        assertThat(admin.send("POST", "/api/erasures", "order_no\nK1\n", "Content-Type", CSV)
                        .errors(400)
                        .get(0))
                .contains("order_no");
        JsonNode receipt = admin.send("POST", "/api/erasures", "ZOE-7741\nYAN-5512\nNOBODY\n", "Content-Type", CSV)
                .json(201);
        assertThat(receipt.path("status").asText()).isEqualTo("done");
        assertThat(Stream.of(
                                "/keys",
                                "/found",
                                "/removed/scores",
                                "/removed/rejects",
                                "/removed/decisions",
                                "/uploaded_rows/crm")
                        .map(path -> receipt.at(path).asInt()))
                .containsExactly(3, 2, 1, 2, 2, 4);
        assertThat(receipt.path("exports").findValuesAsText("subject"))
                .containsExactly("release 1", "run 2", "release 2");
        assertGone();

        assertThat(paths.stream().map(path -> admin.get(path).body())).isEqualTo(before);
        assertThat(admin.get("/api/runs/2").json(200).path("rows")).isEqualTo(rows);
        Client.Reply after = admin.get("/api/releases/2/audience");
        assertThat(after.body()).isEqualTo(list.replaceFirst("(?s)ZOE-7741.*?North\"\n", ""));
        assertThat(after.headers().firstValue("Shortlist-Count")).contains("61");
        assertThat(StoredBytes.holding(cli.workspace(), "c1@example.com"))
                .containsAll(untouched.stream()
                        .filter(file -> !file.contains("/staged/"))
                        .toList());
        assertThat(Files.readString(cli.workspace()
                        .resolve(admin.get("/api/sources/crm")
                                .json(200)
                                .path("upload")
                                .asText())))
                .isEqualTo(customers("\r\n")
                        .replaceFirst("(?s) ZOE.*?North\"\r\n", "")
                        .replaceFirst("YAN.*\r\n", ""));
        assertThat(analyst.get("/api/customers/ZOE-7741")
                        .json(200)
                        .path("erased")
                        .asBoolean())
                .isTrue();
        assertThat(analyst.get("/api/runs/2/why/ZOE-7741").errors(404).get(0)).contains("has been erased");

        assertPagesPassOverHerRank();
        assertTheyNeverComeBack();
    }

    private void assertPagesPassOverHerRank() {
        List<String> paged = Stream.of(0, 11, 22, 33)
                .flatMap(
                        offset -> admin
                                .get("/api/runs/2/scores?top=40&limit=11&offset=" + offset)
                                .json(200)
                                .findValuesAsText("key")
                                .stream())
                .toList();
        assertThat(paged)
                .isEqualTo(IntStream.range(0, 39)
                        .mapToObj(place -> "K" + (120 - place))
                        .toList());
        assertThat(admin.get("/api/runs/2/scores?offset=22&limit=1").json(200).findValuesAsText("key"))
                .containsExactly("K98");
        assertThat(admin.get("/api/runs/2/scores?top=40")
                        .json(200)
                        .path("total")
                        .asInt())
                .isEqualTo(39);
    }

    /** In a list from the old run, a run of a warehouse that still has them, or a file that is sent again. */
    private void assertTheyNeverComeBack() throws IOException {
        assertThat(admin.send("POST", "/api/campaigns/c/releases", "{'date': '2025-01-29'}")
                        .json(201)
                        .at("/waterfall/0/removed")
                        .asInt())
                .isOne();
        admin.send(
                        "PUT",
                        "/api/sources/crm",
                        "{'location': '" + Files.writeString(directory.resolve("crm.csv"), customers("\n"))
                                + "', 'key': 'id'}")
                .json(200);
        run(3, "", "succeeded");
        assertThat(admin.get("/api/runs/3").json(200).path("rows").toString())
                .isEqualTo("{\"read\":122,\"scored\":120,\"rejected\":0,\"erased\":2}");
        assertThat(admin.send("POST", "/api/sources/crm/count", "")
                        .json(200)
                        .path("matched")
                        .asInt())
                .isEqualTo(120);
        upload("again?key=id", customers("\n"));
        upload("orders?key=order", "order,id\n1,ZOE-7741\n2,K1\n");
        assertThat(admin.get("/api/sources/orders/sample").body())
                .contains("K1")
                .doesNotContain("ZOE");
        JsonNode again = cli.json("erase", "ZOE-7741");
        assertThat(again.path("already_erased").asInt()).isOne();
        assertThat(again.path("still_named_in").toString()).contains("source orders");
        cli.json("remove", "source", "orders");
        admin.send("POST", "/api/runs/1/resume", "").json(202);
        assertThat(admin.awaitEnd(1).at("/rows/scored").asInt()).isEqualTo(120);
        assertGone();
    }

    @Test
    void anErasureThatStoppedAfterItsCommitIsFinishedByTheNextAndARestoredBackupIsErasedAgain() throws IOException {
        plant();
        Path backup = directory.resolve("backup");
        boolean copied = cli.catalog() == null;
        if (copied) {
            FileUtils.copyDirectory(cli.workspace().toFile(), backup.toFile());
        }
        Caller root = Caller.ofCommandLine();
        new Eraser(services.engine(), new Releases(services.engine().workspace()), services.audit())
                .commit(
                        root,
                        services.erasures()
                                .prepare(root, () -> new ErasureService.Request(List.of("ZOE-7741"), null, false)));
        assertThat(Stream.of(
                                "/api/releases/2/audience",
                                "/api/runs/2/scores",
                                "/api/sources/sales/sample",
                                "/api/audit")
                        .map(path -> admin.get(path).body()))
                .noneMatch(body -> body.contains("ZOE"));
        services.erasures().prepare(root, () -> new ErasureService.Request(List.of("K1"), null, false));
        cli.json("erase", "YAN-5512");
        assertThat(admin.get("/api/erasures").json(200).findValuesAsText("status"))
                .containsExactly("done", "done");
        assertGone();
        if (copied) {
            assertThat(new Cli(backup)
                            .json("erase", "--replay", cli.workspace().resolve("erasures"))
                            .at("/erasures/0/found")
                            .asInt())
                    .isEqualTo(2);
            for (String rare : RARE) {
                assertThat(StoredBytes.holding(backup, rare)).as(rare).isEmpty();
            }
        }
    }

    @Test
    void aRunThatHadReadThemPublishesWithoutThem() throws Exception {
        addModel();
        admin.send(
                        "PUT",
                        "/api/sources/crm",
                        "{'location': '" + Files.writeString(directory.resolve("crm.csv"), customers("\n"))
                                + "', 'key': 'id'}")
                .json(201);
        admin.send("PUT", "/api/segments/all", "{'source': 'crm', 'keep': ['email', 'town']}")
                .json(201);
        JavaSparkContext spark = services.engine().spark().context();
        Future<Void> busy = spark.parallelize(Collections.nCopies(spark.defaultParallelism(), 0))
                .foreachAsync(core -> CORES_FREED.tryAcquire(1, TimeUnit.MINUTES));
        admin.send("POST", "/api/runs", "{'segment': 'all', 'model': 'x'}").json(202);
        Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .until(() -> spark.statusTracker().getActiveJobIds().length == 2);
        assertThat(admin.send("POST", "/api/erasures", "{'keys': ['ZOE-7741', 'YAN-5512']}")
                        .json(201)
                        .path("waits_for")
                        .toString())
                .contains("Run 1");
        CORES_FREED.release(spark.defaultParallelism());
        busy.get();
        assertThat(admin.awaitEnd(1).at("/rows/scored").asInt()).isEqualTo(121);
        assertThat(admin.get("/api/runs/1/scores?limit=200").json(200).path("scores"))
                .hasSize(120);
        Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .until(() -> admin.get("/api/erasures/1")
                        .json(200)
                        .path("status")
                        .asText()
                        .equals("done"));
        assertGone();
    }

    @Test
    void aRetentionOfNothingIsRefused() {
        assertThat(admin.send("PUT", "/api/settings", "{'retention': '0d'}")
                        .errors(400)
                        .get(0))
                .contains("at least 1d");
    }
}
