package dev.shortlist.run;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.shortlist.drift.Drift;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.model.Pmml;
import dev.shortlist.run.store.Run;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DriftTest extends EngineTest {
    private static final byte[] MODEL = Pmml.file(
            Pmml.number("x", "double", "") + Pmml.number("y", "double", "") + Pmml.category("tier", "string", "a", "b"),
            "<RegressionModel functionName='regression'>" + Pmml.schema("x", "y", "tier")
                    + "<RegressionTable intercept='0'><NumericPredictor name='x' coefficient='1'/><NumericPredictor name='y' coefficient='0'/>"
                    + "<CategoricalPredictor name='tier' value='a' coefficient='0'/></RegressionTable></RegressionModel>");

    private void file(String name, int from, int to, IntFunction<String> cells) {
        write(
                "data/" + name,
                "id,x,y,tier\n"
                        + IntStream.range(from, to)
                                .mapToObj(id -> id + "," + cells.apply(id) + "\n")
                                .collect(joining()));
    }

    private Run first() {
        file("a.csv", 0, 500, id -> id % 10 + "," + id % 4 + "," + (id % 2 == 0 ? "a" : "b"));
        file("b.csv", 500, 1000, id -> id % 10 + "," + id % 4 + "," + (id % 2 == 0 ? "a" : "b"));
        define("{location: data, key: id}", "", MODEL);
        return run("");
    }

    @Test
    void aRunNamesWhatMovedSinceTheOneBefore() {
        assertThat(first().ranked().drift()).isNull();
        assertThat(run("full: true").ranked().drift().moved()).isEmpty();

        file("b.csv", 500, 1250, id -> (id < 510 ? "bad" : id % 10) + "," + id % 4 + ",a");
        Drift drift = run("full: true").ranked().drift();
        assertThat(drift.against()).isEqualTo(2);
        assertThat(drift.inputs().get("tier"))
                .isCloseTo(0.3 * Math.log(0.8 / 0.5) - 0.3 * Math.log(0.2 / 0.5), within(1e-12));
        assertThat(drift.inputs().get("y")).isLessThan(0.001);
        assertThat(drift.rowsChange()).isEqualTo(0.25);
        assertThat(drift.moved())
                .containsExactly(
                        "tier has shifted (PSI 0.42)",
                        "the rows went from 1,000 to 1,250",
                        "the rejects went from 0.00% to 0.80%");
    }

    @Test
    void anIncrementalRunReportsTheScoreOnlyAndHandsOnTheInputs() {
        first();
        file("b.csv", 500, 1000, id -> "9," + id % 4 + ",a");
        Drift incremental = run("").ranked().drift();
        assertThat(incremental.inputs()).isEmpty();
        assertThat(incremental.score()).isCloseTo(9 * -0.05 * Math.log(0.5) + 0.45 * Math.log(5.5), within(1e-12));

        engine.runs().remove(1);
        Drift full = run("full: true").ranked().drift();
        assertThat(full.score()).isZero();
        assertThat(full.inputsAgainst()).isEqualTo(1);
        assertThat(full.inputs().keySet()).containsExactly("x", "tier", "y");
    }
}
