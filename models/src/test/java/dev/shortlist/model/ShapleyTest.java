package dev.shortlist.model;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Collections2;
import com.google.common.math.StatsAccumulator;
import dev.shortlist.model.load.PmmlModel;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShapleyTest {
    private static Scorer scorer(byte[] pmml) {
        PmmlModel model = PmmlModel.load(pmml);
        return model.scorer(new Scorer.Request(model.results().resolve(RankBy.DEFAULT), List.of()));
    }

    private static String[] names(int count) {
        return IntStream.range(0, count).mapToObj(input -> "x" + input).toArray(String[]::new);
    }

    private static String numbers(int count) {
        return Arrays.stream(names(count))
                .map(name -> Pmml.number(name, "double", ""))
                .collect(joining());
    }

    private static List<String> texts(double[] row) {
        return Arrays.stream(row).mapToObj(Double::toString).toList();
    }

    private static Shapley.Attribution explain(byte[] pmml, List<double[]> sample, double[] row) {
        Shapley.Attribution found = new Shapley(
                        scorer(pmml), sample.stream().map(ShapleyTest::texts).toList())
                .explain(texts(row))
                .orElseThrow();
        assertThat(found.baseline()
                        + found.contributions().stream()
                                .mapToDouble(Shapley.Contribution::contribution)
                                .sum())
                .isCloseTo(found.score(), within(1e-9));
        return found;
    }

    private static int placeOf(Shapley.Contribution each) {
        return Integer.parseInt(each.input().substring(1));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 12, 40})
    void aLinearModelGivesEachCoefficientTimesTheDistanceFromTheMean(int inputs) {
        Random random = new Random(inputs);
        double[] weights = random.doubles(inputs, -3, 3).toArray();
        byte[] pmml = Pmml.file(
                numbers(inputs),
                "<RegressionModel functionName='regression'>" + Pmml.schema(names(inputs))
                        + "<RegressionTable intercept='7'>"
                        + IntStream.range(0, inputs)
                                .mapToObj(i -> "<NumericPredictor name='x" + i + "' coefficient='" + weights[i] + "'/>")
                                .collect(joining())
                        + "</RegressionTable></RegressionModel>");
        List<double[]> sample = Stream.generate(() -> random.doubles(inputs).toArray())
                .limit(20)
                .toList();
        double[] row = random.doubles(inputs).toArray();
        Shapley.Attribution found = explain(pmml, sample, row);
        assertThat(found.exact()).isEqualTo(inputs <= 12);
        assertThat(found.contributions())
                .hasSize(inputs)
                .isSortedAccordingTo(Comparator.comparing(each -> -Math.abs(each.contribution())))
                .allSatisfy(each -> {
                    int i = placeOf(each);
                    assertThat(each.contribution())
                            .isCloseTo(
                                    weights[i]
                                            * (row[i]
                                                    - sample.stream()
                                                            .mapToDouble(other -> other[i])
                                                            .average()
                                                            .orElseThrow()),
                                    within(1e-9));
                });
    }

    /** A random tree, as PMML and as a function. */
    private record Tree(int input, double threshold, Tree low, Tree high, double leaf) {
        static Tree of(Random random, int inputs, int depth) {
            return depth == 0
                    ? new Tree(0, 0, null, null, random.nextInt(100))
                    : new Tree(
                            random.nextInt(inputs),
                            0.25 + random.nextDouble() / 2,
                            of(random, inputs, depth - 1),
                            of(random, inputs, depth - 1),
                            0);
        }

        double score(double[] row) {
            return low == null ? leaf : (row[input] < threshold ? low : high).score(row);
        }

        String node(String predicate) {
            return "<Node score='" + leaf + "'>" + predicate
                    + (low == null
                            ? ""
                            : low.node("<SimplePredicate field='x" + input + "' operator='lessThan' value='" + threshold
                                            + "'/>")
                                    + high.node("<True/>"))
                    + "</Node>";
        }

        /** Each input is also read by a branch that no row takes, since a model has only the inputs that it reads. */
        byte[] pmml(int inputs) {
            String untaken = Arrays.stream(names(inputs))
                    .map(name -> "<Node score='0'><SimplePredicate field='" + name
                            + "' operator='lessThan' value='-1'/></Node>")
                    .collect(joining());
            return Pmml.file(
                    numbers(inputs),
                    "<TreeModel functionName='regression'>" + Pmml.schema(names(inputs)) + "<Node><True/>" + untaken
                            + node("<True/>") + "</Node></TreeModel>");
        }
    }

    /** By the definition: the mean of what an input adds, over every order in which the first few can join. */
    private static double[] bruteForce(Tree tree, int inputs, List<double[]> sample, double[] row) {
        Collection<List<Integer>> orders =
                Collections2.permutations(IntStream.range(0, inputs).boxed().toList());
        double[] values = new double[row.length];
        for (List<Integer> order : orders) {
            for (double[] other : sample) {
                double[] mix = other.clone();
                for (int input : order) {
                    double before = tree.score(mix);
                    mix[input] = row[input];
                    values[input] += (tree.score(mix) - before) / orders.size() / sample.size();
                }
            }
        }
        return values;
    }

    @ParameterizedTest
    @ValueSource(ints = {6, 30})
    void aTreeGivesWhatEveryOrderGivesExactlyOrWithinTheStatedError(int inputs) {
        StatsAccumulator errors = new StatsAccumulator();
        for (int seed = 0; seed < 20; seed++) {
            Random random = new Random(seed);
            Tree tree = Tree.of(random, 6, 6);
            List<double[]> sample = Stream.generate(() -> random.doubles(inputs).toArray())
                    .limit(15)
                    .toList();
            double[] row = random.doubles(inputs).toArray();
            double[] expected = bruteForce(tree, 6, sample, row);
            Shapley.Attribution found = explain(tree.pmml(inputs), sample, row);
            assertThat(found.score()).isEqualTo(tree.score(row));
            assertThat(found).isEqualTo(explain(tree.pmml(inputs), sample, row));
            for (Shapley.Contribution each : found.contributions()) {
                assertThat(each.contribution())
                        .isCloseTo(expected[placeOf(each)], within(1e-9 + 5 * each.standardError()));
                errors.add(
                        each.standardError() < 1e-9
                                ? 0
                                : Math.pow((each.contribution() - expected[placeOf(each)]) / each.standardError(), 2));
            }
        }
        // In standard errors, the squared errors of the six inputs that matter average about 1.
        assertThat(errors.sum() / 20 / 6).isBetween(inputs == 6 ? 0 : 0.6, inputs == 6 ? 0 : 1.5);
    }

    @Test
    void aRowOfTheSampleWhoseMixesHaveNoScoreIsLeftOut() {
        byte[] pmml = Pmml.file(
                numbers(2),
                "<TreeModel functionName='regression'>" + Pmml.schema(names(2))
                        + "<Node><True/><Node score='1'><SimplePredicate field='x0' operator='equal' value='1'/></Node>"
                        + "<Node score='5'><SimplePredicate field='x1' operator='equal' value='1'/></Node></Node></TreeModel>");
        Shapley.Attribution found =
                explain(pmml, List.of(new double[] {1, 1}, new double[] {0, 1}), new double[] {1, 0});
        assertThat(found.sample()).isOne();
    }
}
