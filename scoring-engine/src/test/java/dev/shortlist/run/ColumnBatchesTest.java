package dev.shortlist.run;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.engine.EngineTest;
import dev.shortlist.model.Pmml;
import dev.shortlist.run.store.Run;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Parquet files are scored from Spark's column batches, where text is often a dictionary's id. */
class ColumnBatchesTest extends EngineTest {
    private static final int ROWS = 30_000;

    /** The score is x, and 100,000 times the number in the name of the tier. */
    private static final byte[] MODEL = Pmml.file(
            Pmml.number("x", "double", "") + Pmml.category("tier", "string"),
            "<RegressionModel functionName='regression'>"
                    + Pmml.schema("x", "<MiningField name='tier' missingValueReplacement='t-1'/>")
                    + "<RegressionTable intercept='0'><NumericPredictor name='x' coefficient='1'/>"
                    + IntStream.range(-1, 1500)
                            .mapToObj(tier -> "<CategoricalPredictor name='tier' value='t" + tier + "' coefficient='"
                                    + 100_000 * tier + "'/>")
                            .collect(joining())
                    + "</RegressionTable></RegressionModel>");

    @BeforeEach
    void useUsualSettings() {
        generateCode();
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 1500})
    void everyRowGetsItsOwnCellsAcrossDictionariesFiltersAndBatches(int tiers) {
        SPARK.session()
                .sql("select id, if(id % 1000 = 1, null, double(id)) x, if(id % 7 = 0, null, 't' || id * 31 % " + tiers
                        + ") tier, id % 5 lot from range(0, " + ROWS + ", 1, 1)")
                .write()
                .option("parquet.block.size", 100_000)
                .parquet(directory.resolve("data").toString());
        define(
                "{location: data, key: id}",
                "where: lot <> 2 and (id < 9000 or id > 21000 or id % 900 = 0), keep: [tier]",
                MODEL);
        Run run = run("");
        List<Long> members = LongStream.range(0, ROWS)
                .filter(id -> id % 5 != 2 && (id < 9000 || id > 21000 || id % 900 == 0))
                .boxed()
                .toList();
        assertThat(rows(run).stream()
                        .map(row -> Arrays.asList(row.get(0), row.get(1), row.get(3)))
                        .collect(Collectors.toSet()))
                .isEqualTo(members.stream()
                        .filter(id -> id % 1000 != 1)
                        .map(id -> Arrays.<Object>asList(
                                id,
                                id + 1e5 * (id % 7 == 0 ? -1 : id * 31 % tiers),
                                id % 7 == 0 ? null : "t" + id * 31 % tiers))
                        .collect(Collectors.toSet()));
        assertThat(rejects(run).stream().map(reject -> Long.valueOf(reject.substring(0, reject.indexOf('|')))))
                .containsExactlyElementsOf(
                        members.stream().filter(id -> id % 1000 == 1).toList());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "x < (select max(x) from base) and x > 0",
                "x > 0 and 6 / x > 2 and 6 / x < 7",
                "y > 0 and 6 / x > 2"
            })
    void subqueriesAndGuardsWorkAsInSparksOwnFilter(String where) {
        parquet("data", "select id, id x, nullif(id, 0) y from range(0, 4, 1, 1)");
        source("base", "{location: data, key: id}");
        assertThat(keys(scoreByX("{query: 'select id, x from base where " + where + "', key: id}", "", "")))
                .containsExactly("2", "1");
    }
}
