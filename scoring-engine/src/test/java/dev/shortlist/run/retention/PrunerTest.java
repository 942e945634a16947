package dev.shortlist.run.retention;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.shortlist.catalog.Pins;
import dev.shortlist.catalog.Ref;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.model.Pmml;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.registry.Formula;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.run.RunRequest;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.score.ExecutorPreflight;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunLease;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.run.store.Runs;
import dev.shortlist.text.Ages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PrunerTest extends EngineTest {
    @Test
    void oldAndAbandonedRunsLoseTheirFilesButNeverALeasedPinnedOrNewestOne() {
        write("data.csv", "id,x\n1,1\n2,?\n");
        scoreByX("{location: data.csv, key: id}", "", "max_rejects: 1");
        run("max_rejects: 1");
        engine.catalog().change(handle -> Pins.set(handle, new Ref("holder", "any"), List.of(Ref.run(2))));
        Run newest = run("max_rejects: 1");
        Run failed = run("");
        long leased = engine.runs().start(spec(""), Instant.now()).run();
        engine.folder().write(Runs.directory(leased) + "/staged/piece", out -> {});

        assertThat(engine.pruner().prune(Duration.ZERO, Pruner.Mode.DRY_RUN).removed())
                .containsExactly(4L, 1L);
        assertThat(engine.folder().names("runs")).containsExactly("1", "2", "3", "4", "5");
        assertThat(engine.pruner().prune(Ages.parse("30d"), Pruner.Mode.PRUNE).emptied())
                .containsExactly(failed.id());
        assertThat(engine.folder().names("runs")).containsExactly("1", "2", "3", "5");
        engine.pruner().prune(Duration.ZERO, Pruner.Mode.PRUNE);
        assertThat(engine.folder().names("runs")).containsExactly("2", "3", "5");
        assertThat(engine.runs().list(9, 0)).extracting(Run::id).containsExactly(5L, 3L, 2L);
        assertThat(keys(newest)).containsExactly("1");
    }

    @Test
    void anEmptiedRunCanStillBeResumed() {
        write("data.csv", "id,x\n1,1\n2,?\n");
        Run failed = scoreByX("{location: data.csv, key: id}", "", "");
        engine.pruner().prune(Duration.ofDays(1), Pruner.Mode.PRUNE);
        Run resumed = resume(failed.id(), options -> options.loosened(Portion.parse("1"), false));
        assertThat(keys(resumed)).containsExactly("1");
        assertThat(rejects(resumed)).hasSize(1);
    }

    @Test
    void anExecutorThatCannotSeeTheWorkspaceSaysSo() {
        assertThatThrownBy(
                        () -> new ExecutorPreflight(engine.folder(), "written by the driver elsewhere", split -> null)
                                .call(0))
                .hasMessageContaining("cannot see the workspace");
    }

    @Test
    void aRunThatIsResumedAfterItWasChosenKeepsItsFiles() {
        write("data.csv", "id,x\n1,1\n2,?\n");
        Run failed = scoreByX("{location: data.csv, key: id}", "", "");

        Run resumed = resume(failed.id(), options -> options.loosened(Portion.parse("1"), false));

        assertThat(engine.runs().empty(failed)).isFalse();
        assertThat(keys(resumed)).containsExactly("1");
    }

    @Test
    void whileARunLosesItsFilesOthersRenewTheirLeasesAndItCannotBeResumed() {
        engine.workspace().close();
        engine = ScoringEngine.on(
                Workspace.open(new Workspace.Address(
                        "watched://" + directory.resolve("remote"), "jdbc:sqlite:" + directory.resolve("catalog.db"))),
                SPARK);
        write("data.csv", "id,x\n1,?\n");
        Run failed = scoreByX("{location: data.csv, key: id}", "", "");
        RunLease healthy = engine.runs().start(spec(""), Instant.now());
        List<String> meanwhile = new ArrayList<>();
        WatchedDisk.BEFORE_DELETE.set(path -> {
            if (path.endsWith(Runs.directory(failed.id()))) {
                CompletableFuture.runAsync(() -> {
                            meanwhile.add("renewed " + healthy.renew(null));
                            meanwhile.add(catchThrowable(() -> engine.runs().resume(failed.id(), options -> options))
                                    .getMessage());
                        })
                        .orTimeout(10, TimeUnit.SECONDS)
                        .join();
            }
        });
        try {
            engine.pruner().prune(Duration.ofDays(1), Pruner.Mode.PRUNE);
        } finally {
            WatchedDisk.BEFORE_DELETE.set(path -> {});
        }

        assertThat(meanwhile)
                .hasSize(2)
                .startsWith("renewed true")
                .last()
                .asString()
                .contains("being pruned");
        assertThat(resume(failed.id(), options -> options).result().rows().read())
                .isEqualTo(1);
    }

    @Test
    void aRunOfARemovedFormulaKeepsTheFilesOfItsModels() throws IOException {
        write("data.csv", "id,x\n1,1\n2,?\n");
        define("{location: data.csv, key: id}", "", Pmml.sumOf("x"));
        engine.models().adding("inner", RankOverrides.NONE).add(Formula.parse("2 * m"));
        engine.models().adding("outer", RankOverrides.NONE).add(Formula.parse("inner + 1"));
        engine.models().adding("unused", RankOverrides.NONE).add(ModelFile.of(Pmml.sumOf("y")));
        List<String> needed = Stream.of("m", "inner", "outer")
                .map(name -> engine.models().resolve(name).sha256())
                .toList();
        engine.runner()
                .run(List.of(engine.resolve(RunRequest.of("s", "outer", RunSpec.Options.DEFAULT))), progress -> {});
        Stream.of("outer", "inner", "m", "unused").forEach(engine.models()::remove);
        Path models = engine.folder().local().orElseThrow().resolve("models");
        for (String file : engine.folder().names("models")) {
            Files.setLastModifiedTime(models.resolve(file), FileTime.fromMillis(0));
        }

        engine.pruner().prune(Duration.ofDays(1), Pruner.Mode.PRUNE);

        assertThat(engine.folder().names("models"))
                .map(file -> file.substring(0, file.indexOf('.')))
                .containsExactlyInAnyOrderElementsOf(needed);
    }
}
