package dev.shortlist.segment;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.ShortlistException;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.model.Trials;
import dev.shortlist.registry.Formula;
import dev.shortlist.source.Table;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import scala.jdk.javaapi.CollectionConverters;

/** However a legal filter or formula nests, it is refused or its work is bounded. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ExpansionTest extends EngineTest {
    /** Each wraps a number, written as #, in another. */
    private static final List<String> WRAPPERS = List.of(
            "nullif(#, 7)",
            "nullif(7, #)",
            "coalesce(#, a)",
            "greatest(#, 1, b)",
            "(# + a)",
            "(b * #)",
            "(# % 3)",
            "abs(#)",
            "round(#, 2)",
            "case when # in (1, 2, 3, 4, 5, 6, 7, 8, 9) then a else b end",
            "case when # between 1 and 5 then a else 2 end",
            "case # when 1 then a when 2 then b when 3 then 4 else 5 end",
            "case when # is null or not a > 1 then a else b end");

    private static List<String> wrappers(Random random) {
        // A few kinds at a time, so that some expressions repeat the same costly one.
        List<String> kinds = random.ints(1 + random.nextInt(3), 0, WRAPPERS.size())
                .mapToObj(WRAPPERS::get)
                .toList();
        return random.ints(1 + random.nextInt(24), 0, kinds.size())
                .mapToObj(kinds::get)
                .toList();
    }

    private static String nested(List<String> wrappers) {
        return wrappers.stream().reduce("a", (inner, outer) -> outer.replace("#", inner));
    }

    /** How often SQL's own definitions of the operators write out the innermost column. */
    private static double copies(List<String> wrappers) {
        return wrappers.stream()
                .mapToDouble(each -> each.startsWith("case #") ? 3 : each.matches("nullif.#.*|.*between.*") ? 2 : 1)
                .reduce(1, (a, b) -> a * b);
    }

    /** The nodes of the tree as Spark would run it, in which a shared branch counts each time. */
    private static long size(Expression tree) {
        return 1
                + CollectionConverters.asJava(tree.children()).stream()
                        .mapToLong(ExpansionTest::size)
                        .sum();
    }

    @Test
    void aFilterThatIsAcceptedHasABoundedSizeAfterExpansion() {
        write("data.csv", "id,a,b\n1,1,2\n");
        source("s", "{location: data.csv, key: id}");
        Random random = new Random(27);
        int refused = 0;
        try (Table table = engine.sources().openWhole(engine.sources().resolve("s"))) {
            for (int i = 0; i < Trials.of(12, 30); i++) {
                String filter = nested(wrappers(random)) + " > 0";
                try {
                    LogicalPlan plan = table.rows()
                            .select(Filter.bind(filter, table, LocalDate.EPOCH).passes())
                            .queryExecution()
                            .optimizedPlan();
                    assertThat(size(plan.expressions().head()))
                            .as(filter)
                            .isLessThan(8L * (Filter.MAX_REPEATS + filter.length()));
                } catch (ShortlistException e) {
                    assertThat(e).as(filter).hasMessageContaining("limit of");
                    refused++;
                }
            }
        }
        assertThat(refused).isBetween(1, Trials.of(6, 15));
    }

    @Test
    void aFormulaThatIsAcceptedHasABoundedSizeAfterExpansion() {
        Random random = new Random(28);
        int refused = 0;
        for (int i = 0; i < Trials.of(100, 300); i++) {
            List<String> wrappers = wrappers(random);
            String text = nested(wrappers);
            try {
                Formula.parse(text);
                assertThat(copies(wrappers)).as(text).isLessThanOrEqualTo(Filter.MAX_REPEATS);
            } catch (ShortlistException e) {
                assertThat(e).as(text).hasMessageContaining("limit of");
                refused++;
            }
        }
        assertThat(refused).isBetween(Trials.of(3, 10), Trials.of(50, 150));
    }

    @Test
    void likeAgreesWithSparksOwnAndAnswersWhereThatWouldBacktrack() {
        Random random = new Random(29);
        IntFunction<String> text = length -> random.ints(length, 0, 4)
                .mapToObj(i -> List.of("a", "b", "B", ".").get(i))
                .collect(joining());
        Dataset<Row> texts = SPARK.session()
                .createDataset(random.ints(200, 0, 8).mapToObj(text).toList(), Encoders.STRING())
                .toDF("t");
        Column[] disagreements = IntStream.range(0, 60)
                .mapToObj(i ->
                        text.apply(3 + i % 4).replace('B', '%').replaceFirst("[.]", "_") + (i % 2 == 0 ? "%a%" : "%B"))
                .flatMap(pattern -> Stream.of(
                        LikePattern.matches(texts.col("t"), pattern, "\\", false)
                                .notEqual(texts.col("t").like(pattern)),
                        LikePattern.matches(texts.col("t"), pattern, "\\", true)
                                .notEqual(texts.col("t").ilike(pattern))))
                .toArray(Column[]::new);
        assertThat(texts.where(functions.array_contains(functions.array(disagreements), true))
                        .collectAsList())
                .isEmpty();

        write("data.csv", "id,x,t\n1,1," + "b".repeat(4000) + "\n2,1," + "b".repeat(400) + "c\n");
        assertThat(keys(scoreByX("{location: data.csv, key: id}", "where: \"t like '%b%b%b%b%b%b%bc%'\"", "")))
                .containsExactly("2");
    }

    @Test
    void termsThatAreSharedAtEveryLevelGetTheirAnswer() {
        generateCode();
        write("data.csv", "id,x\n1,1\n2,0\n");
        String ladder = Stream.iterate("x", inner -> "abs(" + inner + ")")
                .limit(35)
                .map(term -> term + " > 0")
                .collect(joining(" and "));
        String casts = nested(Collections.nCopies(19, "cast(cast(# as double) as string)"))
                        .replace("(a as", "(x as") + " = 1";
        for (String filter : List.of(ladder, casts)) {
            assertThat(keys(scoreByX("{location: data.csv, key: id}", "where: " + filter, "")))
                    .containsExactly("1");
        }
    }
}
