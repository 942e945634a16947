package dev.shortlist.campaign.optimiser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.ortools.Loader;
import com.google.ortools.linearsolver.MPConstraint;
import com.google.ortools.linearsolver.MPSolver;
import com.google.ortools.linearsolver.MPVariable;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.key.Keys;
import dev.shortlist.model.Trials;
import dev.shortlist.storage.Block;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptimiserTest {
    /** Profits by customer and offer, and what limits the counts. */
    private static final class Problem {
        final double[][] profits;
        final List<Limit> limits;
        ContactedShare contacted = ContactedShare.ALL;

        Problem(double[][] profits, List<Limit> limits) {
            this.profits = profits;
            this.limits = limits;
        }

        int offers() {
            return profits[0].length;
        }

        boolean allows(long[] counts) {
            return Limit.allAllow(limits, contacted.contactsAmong(counts));
        }

        Units units(IntStream customers) {
            Block block = new Block();
            customers.forEach(customer -> {
                block.addLong(Keys.mix(customer + 1));
                Arrays.stream(profits[customer]).forEach(profit -> block.addLong(Double.doubleToRawLongBits(profit)));
                block.addInt(customer + 1);
            });
            return new Units(block.toArray(), offers(), 1);
        }

        Population population(int partitions) {
            List<Units> parts = IntStream.range(0, partitions)
                    .mapToObj(part ->
                            units(IntStream.range(0, profits.length).filter(customer -> customer % partitions == part)))
                    .toList();
            return Population.of(
                    EngineTest.SPARK.context().parallelize(parts, partitions).cache(), offers());
        }

        int[] offersBy(Policy policy) {
            Units all = units(IntStream.range(0, profits.length));
            return IntStream.range(0, profits.length)
                    .map(customer -> policy.choose(all, customer, new long[offers()]))
                    .toArray();
        }

        /** It fails unless the plan keeps within the limits, and makes no offer that is closed or loses money. */
        double profitOf(int[] plan) {
            long[] counts = new long[offers() + 1];
            Arrays.stream(plan).forEach(offer -> counts[offer]++);
            assertThat(allows(counts)).isTrue();
            double[] made = IntStream.range(0, plan.length)
                    .filter(customer -> plan[customer] < offers())
                    .mapToDouble(customer -> profits[customer][plan[customer]])
                    .toArray();
            assertThat(Arrays.stream(made).allMatch(profit -> profit > 0)).isTrue();
            return Arrays.stream(made).sum();
        }

        Optimiser.Solution solve(int partitions) {
            Population population = population(partitions);
            try {
                return new Optimiser(contacted, JavaRDD::cache).solve(population, limits);
            } finally {
                population.units().unpersist();
            }
        }
    }

    /** @param step of the scores; 0 for any */
    private static Problem random(Random random, int customers, int offers, double step, double tightness) {
        double[] values = random.doubles(offers, 3, 12).toArray();
        double[] cents = random.ints(offers, 10, 100).asDoubleStream().toArray();
        double[][] profits = new double[customers][offers];
        for (double[] customer : profits) {
            double liking = random.nextGaussian();
            Arrays.setAll(customer, offer -> {
                double score = 1 / (1 + Math.exp(1.5 - 0.7 * liking - 0.7 * random.nextGaussian()));
                return random.nextInt(20) == 0
                        ? Double.NaN
                        : (step == 0 ? score : Math.rint(score / step) * step) * values[offer] - cents[offer] / 100;
            });
        }
        List<Limit> limits = new ArrayList<>(
                List.of(new Limit(cents, Math.floor(customers * tightness * (10 + random.nextInt(40))), 100)));
        for (int limit = 0; limit < offers + 2; limit++) {
            int own = limit;
            double[] weights = IntStream.range(0, offers)
                    .mapToDouble(offer -> (own < offers ? offer == own : random.nextBoolean()) ? 1 : 0)
                    .toArray();
            limits.add(new Limit(
                    weights,
                    Math.rint(customers
                            * tightness
                            * (own < offers ? 0.1 + random.nextDouble() : 1.5 + random.nextDouble())
                            / offers),
                    1));
        }
        return new Problem(profits, limits);
    }

    private static double bruteForce(Problem problem, int customer, long[] counts) {
        if (customer == problem.profits.length) {
            return 0;
        }
        double best = bruteForce(problem, customer + 1, counts);
        for (int offer = 0; offer < counts.length; offer++) {
            counts[offer]++;
            if (problem.profits[customer][offer] > 0 && problem.allows(counts)) {
                best = Math.max(best, problem.profits[customer][offer] + bruteForce(problem, customer + 1, counts));
            }
            counts[offer]--;
        }
        return best;
    }

    /** The optimum if customers could be split, by OR-Tools. */
    private static double linearOptimum(Problem problem) {
        Loader.loadNativeLibraries();
        MPSolver solver = MPSolver.createSolver("GLOP");
        List<MPConstraint> limits = problem.limits.stream()
                .map(limit -> solver.makeConstraint(0, limit.most()))
                .toList();
        for (double[] customer : problem.profits) {
            MPConstraint once = solver.makeConstraint(0, 1);
            IntStream.range(0, customer.length)
                    .filter(offer -> !Double.isNaN(customer[offer]))
                    .forEach(offer -> {
                        MPVariable given = solver.makeNumVar(0, 1, "");
                        once.setCoefficient(given, 1);
                        solver.objective().setCoefficient(given, customer[offer]);
                        IntStream.range(0, limits.size())
                                .forEach(limit -> limits.get(limit)
                                        .setCoefficient(
                                                given, problem.limits.get(limit).weights()[offer]));
                    });
        }
        solver.objective().setMaximization();
        assertThat(solver.solve()).isEqualTo(MPSolver.ResultStatus.OPTIMAL);
        return solver.objective().value();
    }

    @Test
    void greedyIsWrongEvenForTwo() {
        Problem problem = new Problem(
                new double[][] {{10, 9}, {8, 1}},
                List.of(new Limit(new double[] {1, 0}, 1, 1), new Limit(new double[] {0, 1}, 1, 1)));
        Optimiser.Solution solution = problem.solve(1);
        assertThat(problem.offersBy(solution.policy())).containsExactly(1, 0);
        assertThat(solution.bound()).isCloseTo(17, within(1e-9));
        assertThat(solution.worthOfOneMore()).containsExactly(new double[] {1, 0}, within(1e-9));
        assertThat(WrittenOrder.profit(problem.population(1), problem.limits, ContactedShare.ALL))
                .isEqualTo(11);
    }

    @Test
    void withAControlTheLimitsAreSpentOnWholeContacts() {
        Problem problem = new Problem(
                Collections.nCopies(10, new double[] {10, 9, 50}).toArray(double[][]::new),
                List.of(new Limit(new double[] {11, 10, 0}, 20, 1), new Limit(new double[] {0, 0, 1}, 0, 1)));
        problem.contacted = new ContactedShare(new BigDecimal("0.9"));
        assertThat(Arrays.stream(problem.offersBy(problem.solve(1).policy())).filter(offer -> offer < 3))
                .containsExactly(1, 1, 1);
    }

    @Test
    void aBudgetThatBuysManyContactsAUnitHasItsFullPrice() {
        Problem problem = new Problem(
                IntStream.range(0, 600_000)
                        .mapToObj(customer -> new double[] {1 + customer / 600_000.0})
                        .toArray(double[][]::new),
                List.of(new Limit(new double[] {1}, 300_000, 5000)));
        assertThat(problem.solve(2).worthOfOneMore()[0]).isCloseTo(5000 * 1.5, withinPercentage(1));
    }

    @Test
    void tinyProblemsEqualBruteForce() {
        for (int seed = 0; seed < Trials.of(30, 120); seed++) {
            Random random = new Random(Keys.mix(seed));
            Problem problem = random(
                    random, 1 + random.nextInt(8), 1 + random.nextInt(4), seed % 2 * 0.2, 0.5 + random.nextDouble());
            Optimiser.Solution solution = problem.solve(1);
            double optimum = bruteForce(problem, 0, new long[problem.offers()]);
            assertThat(problem.profitOf(problem.offersBy(solution.policy())))
                    .as("seed %s", seed)
                    .isCloseTo(optimum, within(1e-8));
            assertThat(solution.bound()).as("seed %s", seed).isCloseTo(optimum, within(1e-5));
            problem.contacted = new ContactedShare(BigDecimal.valueOf(1 + random.nextInt(99), 2));
            Optimiser.Solution withControl = problem.solve(1);
            assertThat(problem.profitOf(problem.offersBy(withControl.policy())))
                    .as("seed %s", seed)
                    .isLessThan(withControl.bound() + 1e-8);
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 5, 0", "2, 5, 0.05", "3, 12, 0.1"})
    void midSizedProblemsAgreeWithAnIndependentSolver(int seed, int offers, double step) {
        Problem problem = random(new Random(Keys.mix(seed)), 3000, offers, step, 0.6);
        Optimiser.Solution solution = problem.solve(2);
        double optimum = linearOptimum(problem);
        double profit = problem.profitOf(problem.offersBy(solution.policy()));
        assertThat(profit).isBetween(optimum * 0.9995, solution.bound() + 1e-6);
        assertThat(solution.bound()).isLessThan(optimum * 1.00001);
        for (int limit : new int[] {0, 1, offers + 1}) {
            List<Limit> looser = new ArrayList<>(problem.limits);
            looser.set(
                    limit,
                    looser.get(limit)
                            .withMost(
                                    looser.get(limit).most() + looser.get(limit).step()));
            assertThat(solution.worthOfOneMore()[limit])
                    .isCloseTo(linearOptimum(new Problem(problem.profits, looser)) - optimum, within(0.01));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "1, 20000, 5, 0, 0.6",
        "2, 20000, 5, 0.05, 0.6",
        "3, 20000, 5, 1, 0.6",
        "4, 20000, 5, 0.05, 0.02",
        "5, 150000, 5, 0, 0.8",
        "6, 500000, 5, 0.25, 0.6",
        "7, 150000, 3, 1, 2",
        "8, 150000, 5, 0.05, 0.001",
        "9, 60000, 10, 0.05, 0.8",
        "11, 20000, 5, 0.05, 0.02",
        "12, 20000, 5, 0, 0.7",
        "13, 200000, 5, 0.1, 0.8",
        "14, 200000, 4, 0, 1.5"
    })
    void theGapIsUnderATenthOfAPercentHoweverTheCustomersAreSplit(
            int seed, int customers, int offers, double step, double tightness) {
        Problem problem = random(new Random(Keys.mix(seed)), customers, offers, step, tightness);
        problem.contacted = seed > 10 ? new ContactedShare(new BigDecimal("0.87")) : ContactedShare.ALL;
        Optimiser.Solution solution = problem.solve(2);
        int[] plan = problem.offersBy(solution.policy());

        assertThat(problem.profitOf(plan)).isBetween(solution.bound() * 0.999, solution.bound() * (1 + 1e-7));
        assertThat(Arrays.equals(problem.offersBy(problem.solve(5).policy()), plan))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void theWrittenOrderIsWhatSortingEachOfferInTurnEarns(int seed) {
        Problem problem = random(new Random(Keys.mix(seed)), 30_000, 4, 0, 0.9);
        int[] plan = new int[30_000];
        Arrays.fill(plan, 4);
        long[] counts = new long[4];
        IntStream.range(0, 4)
                .forEach(offer -> IntStream.range(0, plan.length)
                        .filter(customer -> plan[customer] == 4 && problem.profits[customer][offer] > 0)
                        .boxed()
                        .sorted(Comparator.comparingDouble(customer -> -problem.profits[customer][offer]))
                        .forEach(customer -> {
                            counts[offer]++;
                            if (problem.allows(counts)) {
                                plan[customer] = offer;
                            } else {
                                counts[offer]--;
                            }
                        }));
        assertThat(WrittenOrder.profit(problem.population(3), problem.limits, ContactedShare.ALL))
                .isCloseTo(problem.profitOf(plan), within(1e-5));
    }
}
