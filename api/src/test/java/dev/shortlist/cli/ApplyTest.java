package dev.shortlist.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.engine.WorkspaceTemplate;
import dev.shortlist.model.Pmml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A definitions file in version control: reverting it, trying it, and pruning by it. */
class ApplyTest {
    private static final String DATA = "sources: {s: {location: c.csv, key: id}}\nsegments: {s: {source: s}}\n";

    @TempDir
    Path directory;

    private Cli cli;

    @BeforeEach
    void open() throws IOException {
        cli = new Cli(directory.resolve("workspace"));
        WorkspaceTemplate.EMPTY.copyTo(cli.workspace());
        Files.writeString(directory.resolve("c.csv"), "id,a,b,Total Spend\n1,1,9,10\n2,2,8,\n3,3,7,0\n4,8,6,16\n");
        Files.write(directory.resolve("a.pmml"), Pmml.sumOf("a"));
        Files.write(directory.resolve("b.pmml"), Pmml.sumOf("b"));
    }

    private Path file(String yaml) throws IOException {
        return Files.writeString(directory.resolve("shortlist.yaml"), yaml);
    }

    private List<String> apply(String yaml, String... flags) throws IOException {
        return cli.json(Stream.concat(Stream.of("apply", file(yaml)), Stream.of(flags))
                        .toArray())
                .path("applied")
                .valueStream()
                .filter(each -> !each.path("change").asText().equals("unchanged"))
                .map(each -> each.path("kind").asText() + " "
                        + each.path("name").asText() + " " + each.path("change").asText())
                .toList();
    }

    /** Returns the input, version and order of what the bare name means. */
    private String inUse() {
        JsonNode model = cli.json("show", "model", "m");
        return model.at("/inputs/0/name").asText() + "@" + model.path("version")
                + (model.path("ascending").asBoolean() ? " ascending" : "");
    }

    private List<String> names(String kind) {
        return cli.json("list", kind).findValuesAsText("name");
    }

    @Test
    void revertingTheFileRevertsTheModelAndItsRanking() throws IOException {
        apply("models: {m: {file: a.pmml}}");
        apply("models: {m: {file: b.pmml, ascending: true}}");
        assertThat(inUse()).isEqualTo("b@2 ascending");
        assertThat(apply("models: {m: {file: a.pmml}}")).containsExactly("model m created");
        assertThat(inUse()).isEqualTo("a@3");
        assertThat(apply("models: {m: {file: a.pmml}}")).isEmpty();
    }

    @Test
    void aRankingThatWasSetByHandIsInheritedAtEveryApply() throws IOException {
        cli.json("model", "add", "m", directory.resolve("a.pmml"), "--ascending");
        assertThat(apply("models: {m: {file: a.pmml}}")).isEmpty();
        apply("models: {m: {file: b.pmml}}");
        assertThat(apply("models: {m: {file: b.pmml}}")).isEmpty();
        assertThat(inUse()).isEqualTo("b@2 ascending");
    }

    @Test
    void applyingTwiceNeverTakesOverWhatWasAddedByHand() throws IOException {
        cli.json("model", "add", "m", directory.resolve("a.pmml"), "--ascending");
        cli.json("model", "add", "m", directory.resolve("b.pmml"), "--ascending=false");
        cli.json("model", "add", "only", directory.resolve("b.pmml"));
        for (int time = 0; time < 2; time++) {
            assertThat(apply("models: {m: {file: b.pmml}, only: {file: b.pmml}}"))
                    .isEmpty();
        }
        assertThat(apply("{}", "--prune")).isEmpty();
    }

    @Test
    void revertingAPromotionUndoesItButAChallengerLeavesTheChampion() throws IOException {
        apply("models: {m: {file: a.pmml}}");
        apply("models: {m: {file: b.pmml, alias: champion}}");
        apply("models: {m: {file: a.pmml}}");
        assertThat(inUse()).isEqualTo("a@1");
        apply("models: {m: {file: b.pmml, alias: challenger}}");
        assertThat(inUse()).isEqualTo("a@1");
    }

    @Test
    void formulasThatUseEachOtherAreRefused() throws IOException {
        assertThat(cli.refusal("apply", file("models: {f: {formula: g + 1}, g: {formula: f + 1}}")))
                .contains("f uses g uses f");
    }

    @Test
    void aScheduleWaitsForTheChampionWhichTheFileCanMoveBothWays() throws IOException {
        String campaign = DATA + "campaigns: {c: {segment: s, model: m, top: 1, schedule: {cron: 0 6 * * MON}}}\n";
        apply(campaign + "models: {m: {file: a.pmml}}");
        apply(campaign + "models: {m: {file: b.pmml}}");
        assertThat(inUse()).isEqualTo("a@1");
        assertThat(apply(campaign + "models: {m: {file: b.pmml, alias: champion}}"))
                .containsExactly("model m changed");
        assertThat(inUse()).isEqualTo("b@2");
        apply(campaign + "models: {m: {file: a.pmml, alias: champion}}");
        assertThat(inUse()).isEqualTo("a@1");
    }

    @Test
    void aDryRunSaysWhatApplyThenDoesAndStoresNothing() throws IOException {
        apply(DATA);
        String next =
                "sources: {s: {location: c.csv, key: a}}\nmodels: {top: {formula: f + 1}, f: {formula: m * b}, m: {file: a.pmml, alias: champion}}";
        List<String> planned = apply(next, "--dry-run", "--prune");
        assertThat(planned)
                .containsExactly(
                        "source s changed",
                        "model m created",
                        "model f created",
                        "model top created",
                        "segment s removed");
        assertThat(names("models")).isEmpty();
        assertThat(cli.workspace().resolve("models")).doesNotExist();
        assertThat(cli.refusal("apply", file("models: {m: {file: a.pmml, class: x}}"), "--dry-run"))
                .contains("cannot rank by a class");
        assertThat(apply(next, "--prune")).isEqualTo(planned);
    }

    @Test
    void pruningRemovesOnlyWhatThisFileAloneMadeAndRefusesWhatIsInUse() throws IOException {
        apply(
                DATA
                        + "models: {m: {file: a.pmml}, f: {formula: m + 1}, shared: {file: a.pmml}}\ncampaigns: {c: {segment: s, model: f, top: 1}}\nsettings: {holdout: 5%}");
        cli.json("model", "add", "shared", directory.resolve("b.pmml"));
        Path other = Files.writeString(directory.resolve("other.yaml"), "segments: {theirs: {source: s}}");
        cli.json("apply", other);
        assertThat(cli.refusal("apply", file("{}"), "--prune")).contains("source s", "in use by segment theirs");
        assertThat(names("campaigns")).contains("c");
        String kept = "sources: {s: {location: c.csv, key: id}}";
        assertThat(apply(kept)).isEmpty();
        assertThat(apply(kept, "--prune"))
                .containsExactly("campaign c removed", "model f removed", "model m removed", "segment s removed");
        assertThat(names("segments")).containsExactly("theirs");
    }

    @Test
    void aNamedFileIsKnownInAnotherFolder() throws IOException {
        apply("name: crm\nmodels: {m: {formula: a}}");
        Path moved = Files.writeString(
                Files.createDirectory(directory.resolve("checkout")).resolve("x.yaml"), "name: crm");
        assertThat(cli.json("apply", moved, "--prune").at("/applied/0/change").asText())
                .isEqualTo("removed");
    }

    @Test
    void aFormulaMixesColumnsAndModelsAndKeepsWhichIsWhich() throws IOException {
        String yaml = DATA + "models: {m: {file: a.pmml}, share: {formula: \"b * 10 + m / coalesce(total_spend, 4)\"}}";
        apply(yaml);
        cli.json("model", "add", "b", directory.resolve("a.pmml"));
        assertThat(apply(yaml)).isEmpty();
        assertThat(cli.json("show", "model", "share").path("columns"))
                .map(JsonNode::asText)
                .containsExactly("b", "total_spend");
        Path out = directory.resolve("out.csv");
        JsonNode run = cli.json("score", "--segment", "s", "--model", "share", "--max-rejects", 1, "--out", out);
        assertThat(run.path("engine").asText()).isEqualTo("compiled");
        assertThat(Files.readAllLines(out)).containsExactly("id,score,rank", "1,90.1,1", "2,80.5,2", "4,60.5,3");
        assertThat(cli.json("why", 1, 1).findValuesAsText("input")).contains("b", "a");
    }

    @Test
    void aFormulasMissingColumnSuggestsTheNearestColumnOrModel() throws IOException {
        apply(DATA + "models: {churn: {file: a.pmml}, f: {formula: churm * totl_spend}}");
        assertThat(cli.refusal("score", "--segment", "s", "--model", "f"))
                .contains("the model \"churn\"", "Did you mean \"Total Spend\"?");
    }
}
