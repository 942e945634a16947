package dev.shortlist.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.access.Caller;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.job.Lane;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.run.store.Runs;
import dev.shortlist.service.Work;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RunRoutesTest extends ServedTest {
    @Test
    void scoresArePagedStreamedAndLookedUp() {
        assertThat(firstRun().toString())
                .contains(
                        "\"status\":\"succeeded\"",
                        "\"model_version\":1",
                        "\"rows\":{\"read\":202,\"scored\":201,\"rejected\":1,\"erased\":0}");
        JsonNode page =
                analyst.get("/api/runs/1/scores?top=30%25&offset=58&limit=5").json(200);
        assertThat(page.path("total").asInt()).isEqualTo(61);
        assertThat(page.path("next_offset").isNull()).isTrue();
        assertThat(page.path("scores").findValuesAsText("key")).containsExactly("143", "142", "141");
        assertThat(analyst.get("/api/runs/1/scores?top=2", "Accept", "text/csv").body())
                .isEqualTo("id,score,rank,email\na/b c,1000.0,1,'=SUM(A1)\n200,200.0,2,c200@example.com\n");
        assertThat(analyst.get("/api/runs/1/scores/1").json(200))
                .hasToString(
                        "{\"key\":\"1\",\"score\":1.0,\"rank\":201,\"percentile\":100.0,\"kept\":{\"email\":\"c1@example.com\"},\"run\":1}");
        assertThat(analyst.get("/api/runs/1/scores/a%2Fb%20c")
                        .json(200)
                        .path("rank")
                        .asInt())
                .isEqualTo(1);
        assertThat(analyst.get("/api/runs/1/scores/bad").errors(404).get(0))
                .contains("rejected, because x is not a number");
        assertThat(analyst.get("/api/runs/1/scores/999").errors(404).get(0)).contains("no such key");
        assertThat(analyst.get("/api/runs/1/distribution")
                        .json(200)
                        .at("/percentiles/49/score")
                        .asDouble())
                .isEqualTo(101);
        assertThat(analyst.get("/api/runs/1/rejects").json(200).path("rejects"))
                .hasToString("[{\"key\":\"bad\",\"field\":\"x\",\"reason\":\"is not a number\",\"value\":\"secret\"}]");
    }

    @Test
    void aFailedRunShowsItsRejectsAndCanBeResumed() {
        firstRun();
        analyst.send("POST", "/api/runs", "{'segment': 'x', 'model': 'x', 'max_rejects': 0}")
                .json(202);
        assertThat(analyst.awaitEnd(2).path("error").asText()).contains("1 of 202 rows were rejected");
        assertThat(analyst.get("/api/runs/2/scores").errors(409).get(0)).contains("its status is failed");
        assertThat(analyst.get("/api/runs/2/rejects", "Accept", "text/csv").body())
                .contains("bad,x,is not a number,secret");
        analyst.send("POST", "/api/runs/2/resume", "{'max_rejects': '1%'}").json(202);
        assertThat(analyst.awaitEnd(2).path("status").asText()).isEqualTo("succeeded");
        analyst.send("POST", "/api/runs/2/cancel", "").errors(409);
    }

    @Test
    void aRunShowsProgressAndCanBeCancelledWhileOthersWaitUpToTheLimit() {
        firstRun();
        EngineTest.SPARK
                .session()
                .sql("select id, id x from range(20000000)")
                .write()
                .parquet(directory.resolve("large").toString());
        admin.send("PUT", "/api/sources/large", "{'location': '" + directory.resolve("large") + "', 'key': 'id'}")
                .json(201);
        analyst.send("PUT", "/api/segments/large", "{'source': 'large'}").json(201);
        analyst.send("POST", "/api/runs", "{'segment': 'large', 'model': 'x', 'engine': 'reference'}")
                .json(202);
        assertThat(analyst.await(2, run -> run.at("/progress/rows").asLong() > 0)
                        .at("/progress/stage")
                        .asText())
                .isEqualTo("scoring");
        RunSpec spec = services.engine().runs().get(1).spec();
        IntStream.range(0, Runs.MAX_QUEUED)
                .forEach(i -> services.queue()
                        .add(
                                Lane.RUNS,
                                Caller.ofCommandLine(),
                                new Work.Score(List.of(services.engine()
                                        .runs()
                                        .queue(spec, "ann")
                                        .id()))));
        assertThat(analyst.send("POST", "/api/runs", "{'segment': 'x', 'model': 'x'}")
                        .errors(429)
                        .get(0))
                .contains("100 runs are waiting");
        assertThat(analyst.send("POST", "/api/runs/3/cancel", "")
                        .json(202)
                        .path("status")
                        .asText())
                .isEqualTo("cancelled");
        analyst.send("POST", "/api/runs/2/cancel", "").json(202);
        assertThat(analyst.awaitEnd(2).path("status").asText()).isEqualTo("cancelled");
        assertThat(analyst.awaitEnd(4).path("status").asText()).isEqualTo("succeeded");
    }

    @Test
    void everyMistakeInARequestIsListed() {
        firstRun();
        assertThat(analyst.send("POST", "/api/runs", "{'segment': 'y', 'modle': 'x', 'max_rejects': 'some'}")
                        .errors(400))
                .hasSize(4)
                .anyMatch(error -> error.contains("unknown key \"modle\""));
        assertThat(analyst.send(
                                "PUT",
                                "/api/segments/y",
                                "{'source': 'x', 'where': 'agee > 1', 'keep': ['emial'], 'top': 1}")
                        .errors(400))
                .hasSize(3);
        assertThat(analyst.get("/api/runs/1/scores?top=0.3&limit=10001&page=2").errors(400))
                .hasSize(3);
        assertThat(analyst.get("/api/runs/1?verbose=1").errors(400)).hasSize(1);
        assertThat(analyst.send("PUT", "/api/sources/y?key=customer", CUSTOMERS, "Content-Type", "text/csv")
                        .errors(400)
                        .get(0))
                .contains("no column \"customer\"");
        assertThat(cli.workspace().resolve("uploads").toFile().list()).hasSize(1);
    }

    @Test
    void theCommandLineSeesTheServersRunsAndTheServerItsRuns() {
        firstRun();
        assertThat(cli.json("show", "run", 1))
                .isEqualTo(admin.get("/api/runs/1").json(200));
        cli.json("score", "--segment", "x", "--model", "x");
        assertThat(analyst.get("/api/runs/2/scores").json(200).path("scores"))
                .isEqualTo(analyst.get("/api/runs/1/scores").json(200).path("scores"));
    }

    @Test
    void everyUploadOfASourceGoesWhenItIsRemoved() {
        firstRun();
        analyst.send("PUT", "/api/sources/x?key=id", "id,x\n1,1\n", "Content-Type", "text/csv")
                .json(200);
        assertThat(cli.workspace().resolve("uploads").toFile().list()).hasSize(2);
        cli.json("remove", "run", 1);
        analyst.send("DELETE", "/api/sources/x", "").errors(409);
        assertThat(Stream.of("segments", "sources")
                        .map(kind -> analyst.send("DELETE", "/api/" + kind + "/x", "")
                                .status()))
                .containsOnly(204);
        assertThat(cli.workspace().resolve("uploads")).isEmptyDirectory();
    }

    @Test
    void aModelersLoosenedRunIsATrialAndAModelerCancelsOnlyTheirOwnRuns() {
        firstRun();
        analyst.send("PUT", "/api/campaigns/c", "{'segment': 'x', 'model': 'x', 'top': 10}")
                .json(201);

        modeler.send("POST", "/api/runs", "{'segment': 'x', 'model': 'x', 'max_rejects': '100%'}")
                .json(202);
        assertThat(modeler.awaitEnd(2).path("trial").asBoolean()).isTrue();
        assertThat(analyst.send("POST", "/api/campaigns/c/preview", "{}")
                        .json(200)
                        .path("run")
                        .asInt())
                .isEqualTo(1);

        RunSpec spec = services.engine().runs().get(1).spec();
        services.engine().runs().queue(spec, "the-admin");
        services.engine().runs().queue(spec, "the-modeler");
        modeler.send("POST", "/api/runs/3/cancel", "").json(403);
        admin.send("POST", "/api/runs/3/cancel", "");
        modeler.send("POST", "/api/runs/3/resume", "{'allow_shrink': true}").json(403);
        assertThat(modeler.send("POST", "/api/runs/4/cancel", "")
                        .json()
                        .path("status")
                        .asText())
                .isEqualTo("cancelled");
        assertThat(modeler.send("POST", "/api/runs/4/resume", "{'allow_shrink': true}")
                        .json(202)
                        .path("trial")
                        .asBoolean())
                .isTrue();
    }
}
