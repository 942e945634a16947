package dev.shortlist.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.cli.Cli;
import dev.shortlist.cli.Daemons;
import dev.shortlist.cli.SparkSubmit;
import dev.shortlist.cli.SubmittedDriver;
import dev.shortlist.source.jdbc.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A standalone cluster of a real distribution, with its master and workers on this machine. */
@Tag("slow")
class ClusterIT extends ServedTest {
    private Daemons daemons;

    @Override
    String catalog() {
        return TestDatabase.create("postgres", directory).catalogUrl();
    }

    @AfterEach
    void stopTheCluster() {
        if (daemons != null) {
            daemons.close();
        }
    }

    @Test
    void theJobJarRunsTheDemosDefinitionsAndTheServerServesTheRun() throws Exception {
        Path home = SparkSubmit.installed(directory).home();
        daemons = new Daemons(directory);
        String master = daemons.standaloneSpark(home);
        Cli embedded = new Cli(directory.resolve("embedded"));
        JsonNode demo = embedded.json("demo", "--customers", 20_000);

        try (SubmittedDriver driver = new SubmittedDriver(new SparkSubmit(home, directory, master))) {
            for (String command : List.of(
                    "apply embedded/demo/demo.yaml",
                    "score --segment demo-women-30-40 --model demo-bakery",
                    "release demo-bakery-offer --date " + demo.path("date").asText(),
                    "evaluate 1 --outcomes demo-synthetic-outcomes --response amount>0 --treated mailed")) {
                driver.json((Object[]) (command + " --workspace workspace --catalog " + cli.catalog()).split(" ", -1));
            }
        }
        assertThat(analyst.get("/api/runs/1").json(200).path("rows")).isEqualTo(demo.path("rows"));
        assertThat(analyst.get("/api/runs/1/scores?top=10").json(200).path("scores"))
                .hasSize(10);
        assertThat(embedded.workspace().resolve("demo/top.csv"))
                .hasContent(analyst.get("/api/releases/1/audience").body());
        assertThat(analyst.get("/api/evaluations/1").json(200).at("/treated/responders"))
                .isEqualTo(demo.at("/synthetic_report/treated/responders"));
    }
}
