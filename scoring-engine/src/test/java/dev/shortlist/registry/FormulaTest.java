package dev.shortlist.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.shortlist.engine.EngineTest;
import dev.shortlist.model.Pmml;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.run.store.Run;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormulaTest extends EngineTest {
    private ModelVersion formula(String name, String text) {
        return engine.models()
                .adding(name, RankOverrides.NONE)
                .add(Formula.parse(text))
                .version();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a - b",
                "-a * 2 + b / (a - 1)",
                "a % b",
                "abs(a) + floor(b) - ceil(a)",
                "round(a * b, 1) + round(a)",
                "greatest(a, b, 0) - least(a / b, 1)",
                "coalesce(nullif(a, 1), b)",
                "case when a > b and not a = 2 then a when a / b between 0 and 1 or b in (1.5, null) then b end",
                "case when a / b is null then 7 when a <> b then a else -1 end"
            })
    void itAgreesWithSparkSql(String text) {
        SparkSession session = SPARK.session().newSession();
        session.conf().set("spark.sql.ansi.enabled", "false");
        Formula formula = Formula.parse(text);
        for (Row row : session.sql("select *, double(" + text
                        + ") from (select double(id div 9 - 4) / 2 a, double(id % 9 - 4) / 2 b from range(81))")
                .collectAsList()) {
            double ours = formula.function(Set.of())
                    .applyAsDouble(formula.names().stream()
                            .mapToDouble(name -> row.<Double>getAs(name))
                            .toArray());
            assertThat(ours + 0.0)
                    .as("%s", row)
                    .isCloseTo(row.isNullAt(2) ? Double.NaN : row.getDouble(2), within(1e-12));
        }
    }

    @Test
    void itRunsCompiledOnTheVersionsThatItPinned() {
        write("data.csv", "id,x,y\n1,5,1\n2,3,2\n3,?,1\n4,9,0\n");
        source("s", "{location: data.csv, key: id}");
        segment("s", "{source: s}");
        engine.models().adding("treated", RankOverrides.NONE).add(ModelFile.of(Pmml.sumOf("x", "y")));
        engine.models().adding("not-treated", RankOverrides.NONE).add(ModelFile.of(Pmml.sumOf("y")));
        formula("uplift", "treated - `not-treated`");
        assertThat(formula("m", "uplift / `not-treated@1`").description().parts())
                .containsExactly("uplift@1", "not-treated@1");
        engine.models().adding("treated", RankOverrides.NONE).add(ModelFile.of(Pmml.sumOf("y")));
        Run run = run("max_rejects: 50%");
        assertThat(rows(run)).containsExactly(List.of("1", 5.0, 1L), List.of("2", 1.5, 2L));
        assertThat(rejects(run))
                .hasSize(2)
                .anyMatch(reject -> reject.startsWith("3|x|is not a number"))
                .anyMatch(reject -> reject.contains("is undefined"));
        assertThat(run.published().engine()).isEqualTo("compiled");
        assertThat(rows(run("max_rejects: 50%, engine: reference"))).isEqualTo(rows(run));
        assertThat(formula("uplift", "treated - `not-treated`").version()).isEqualTo(2);
        assertThat(formula("uplift", "treated - `not-treated`").version()).isEqualTo(2);
        engine.models().alias("treated", "champion", "1");
        formula("uplift", "treated - `not-treated`");
        assertThat(engine.models().resolve("uplift").description().parts()).contains("treated@1");
        assertThatThrownBy(() -> engine.models().remove("treated")).hasMessageContaining("in use by model uplift");
        assertThatThrownBy(() -> formula("uplift", "m * 2")).hasMessageContaining("itself");
        assertThatThrownBy(() -> formula("other", "`treatd@1` + 1")).hasMessageContaining("Did you mean \"treated\"");
        assertThatThrownBy(() -> formula("other", "treated > 1")).hasMessageContaining("needs a number");
    }

    @Test
    void partsMayKnowOneColumnByOtherCategories() {
        write("data.csv", "id,x\n1,a\n2,b\n");
        source("s", "{location: data.csv, key: id}");
        segment("s", "{source: s}");
        engine.models()
                .adding("first", RankOverrides.NONE)
                .add(ModelFile.of(Pmml.stump(
                        Pmml.category("x", "string", "a", "b"),
                        "",
                        "<SimplePredicate field='x' operator='equal' value='a'/>")));
        engine.models()
                .adding("second", RankOverrides.NONE)
                .add(ModelFile.of(Pmml.stump(
                        Pmml.category("x", "string", "c", "b", "a"),
                        "",
                        "<SimplePredicate field='x' operator='equal' value='b'/>")));
        formula("m", "`first` + 10 * `second`");
        Run run = run("");
        assertThat(rows(run)).containsExactly(List.of("2", 10.0, 1L), List.of("1", 1.0, 2L));
        assertThat(run.published().engine()).isEqualTo("compiled");
    }
}
