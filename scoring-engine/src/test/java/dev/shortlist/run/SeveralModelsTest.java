package dev.shortlist.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.shortlist.engine.EngineTest;
import dev.shortlist.model.Pmml;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.retention.Pruner;
import dev.shortlist.run.store.Lineage;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.source.jdbc.TestDatabase;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SeveralModelsTest extends EngineTest {
    private List<Run> together(String... models) {
        return engine.runner().run(Arrays.stream(models).map(this::specOf).toList(), progress -> {});
    }

    private RunSpec specOf(String model) {
        return engine.resolve(RunRequest.of("s", model, yaml("{max_rejects: 50%}", RunSpec.Options::read)));
    }

    private void defineBoth(String source, String segment) {
        define(source, segment, Pmml.sumOf("x"));
        engine.models().adding("n", RankOverrides.NONE).add(ModelFile.of(Pmml.sumOf("y")));
    }

    private static Lineage.Increment increment(Run run) {
        return run.published().lineage().increment();
    }

    @Test
    void eachRunHasTheRowsAndRejectsThatItWouldHaveAlone() {
        write(
                "data.csv",
                "id,x,y,age,note\n1,1,9,30,a\n2,2,?,30,b\n3,?,7,30,c\n4,4,?,,d\n5,5,5,10,e\n6,6\n7,?,?,30,f\n8,8,2,?,g\n9,9,1,40,h\n10,10,0,40,i\n11,0,0,40,j\n");
        defineBoth(
                "{location: data.csv, key: id, types: {x: double, y: double, age: integer}}",
                "where: age > 20, keep: [note]");
        List<Run> joint = together("m", "n");
        assertThat(keys(joint.get(0))).containsExactly("10", "9", "2", "1", "11");
        assertThat(rejects(joint.get(0))).hasSize(4).contains("3|x|is not a number|?", "7|x|is not a number|?");
        assertThat(rejects(joint.get(1))).hasSize(5).contains("2|y|is not a number|?", "7|y|is not a number|?");
        for (int model = 0; model < 2; model++) {
            Run alone = engine.runner()
                    .run(
                            joint.get(model)
                                    .spec()
                                    .withOptions(yaml("{max_rejects: 50%, full: true}", RunSpec.Options::read)),
                            progress -> {});
            assertThat(rows(joint.get(model))).isEqualTo(rows(alone));
            assertThat(rejects(joint.get(model))).isEqualTo(rejects(alone));
        }
    }

    @Test
    void aRunThatFailsItsChecksLeavesTheOthersPublishedAndRunsResumeTogether() {
        write("data.csv", "id,x,y,z\n1,1,?,?\n2,2,?,?\n3,3,3,4\n");
        defineBoth("{location: data.csv, key: id}", "");
        engine.models().adding("o", RankOverrides.NONE).add(ModelFile.of(Pmml.sumOf("z")));
        assertThat(together("n", "m", "o"))
                .extracting(Run::status)
                .containsExactly(Run.Status.FAILED, Run.Status.SUCCEEDED, Run.Status.FAILED);
        assertThat(engine.runner()
                        .resume(
                                List.of(1L, 3L),
                                options -> options.loosened(Portion.parse("2"), false),
                                progress -> {}))
                .extracting(run -> rows(run).get(0).get(1))
                .containsExactly(3.0, 4.0);
        assertThatThrownBy(() -> together("m", "m@1")).hasMessageContaining("named twice");
    }

    @Test
    void aChampionAndItsChallengerEachBuildOnTheirOwnLastRun() {
        write("data/a.csv", "id,x,y\n1,1,2\n2,2,1\n");
        defineBoth("{location: data, key: id}", "");
        engine.models().adding("m", RankOverrides.NONE).add(ModelFile.of(Pmml.sumOf("y")));
        engine.models().alias("m", "champion", "1");
        Run champion = together("m").get(0);
        Run challenger = together("m@2").get(0);
        write("data/b.csv", "id,x,y\n3,3,0\n");
        List<Run> next = together("m", "m@2", "n");
        assertThat(next.subList(0, 2))
                .extracting(run -> increment(run).base(), run -> increment(run).rescored())
                .containsExactly(tuple(champion.id(), 1L), tuple(challenger.id(), 1L));
        assertThat(next)
                .extracting(this::keys)
                .containsExactly(List.of("3", "2", "1"), List.of("1", "2", "3"), List.of("1", "2", "3"));
        assertThat(engine.pruner().prune(Duration.ZERO, Pruner.Mode.PRUNE).removed())
                .containsExactlyInAnyOrder(champion.id(), challenger.id());
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "postgres"})
    void aDatabasesChangesAreFetchedOnceForAllTheModels(String kind) {
        TestDatabase database = TestDatabase.create(kind, directory);
        database.execute(
                "create table t (id integer primary key, x integer, y integer)",
                "create table changes (seq integer primary key, id integer)",
                "insert into t values (1, 1, 5), (2, 2, 4), (3, 3, 3), (4, 4, 2), (5, 5, 1)",
                "insert into changes values (1, 1)");
        defineBoth(database.source("table: t, key: id, changes: {log: changes, sequence: seq}"), "");
        together("m", "n");
        database.execute(
                "update t set x = 9, y = 9 where id = 3",
                "delete from t where id = 1",
                "insert into t values (6, 0, 0)",
                "insert into changes values (2, 3), (3, 1), (4, 6)");
        List<Run> next = together("m", "n");
        assertThat(next).extracting(run -> increment(run).rescored()).containsExactly(2L, 2L);
        assertThat(next)
                .extracting(this::keys)
                .containsExactly(List.of("3", "5", "4", "2", "6"), List.of("3", "2", "4", "5", "6"));
        database.execute("update t set x = 20, y = 20 where id = 6", "insert into changes values (5, 6)");
        together("m");
        assertThat(together("m", "n")).allSatisfy(run -> {
            assertThat(run.published().lineage().fullReason()).contains("different times");
            assertThat(keys(run).get(0)).isEqualTo("6");
        });
        assertThat(together("m", "n"))
                .allSatisfy(run -> assertThat(increment(run)).isNotNull());
    }
}
