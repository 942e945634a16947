package dev.shortlist.drift;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.shortlist.model.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StabilityTest {
    private static Histogram of(DoubleStream values) {
        Histogram.Builder histogram = new Histogram.Builder(InputProfiler.BUCKETS);
        values.forEach(value -> histogram.add(value, 1));
        return histogram.build();
    }

    private static Histogram normal(int seed, double mean) {
        Random random = new Random(seed);
        return of(DoubleStream.generate(() -> mean + random.nextGaussian()).limit(100_000));
    }

    @Test
    void theBankAgesGiveTheKnownIndexInTheKnownBins() throws IOException {
        double[] ages = Files.readAllLines(Corpus.shared("data/bank-full.csv")).stream()
                .skip(1)
                .mapToDouble(line -> Double.parseDouble(line.substring(0, line.indexOf(';'))))
                .toArray();
        long[] ends =
                DoubleStream.of(29, 33, 39, 48, 56).mapToLong(Histogram::code).toArray();
        assertThat(Stability.of(Stability.binned(
                        of(Arrays.stream(ages, 0, 22_605)), of(Arrays.stream(ages, 22_605, ages.length)), ends)))
                .isCloseTo(0.04928, within(5e-6));
    }

    @Test
    void aShiftedNormalGivesTheIndexOfItsDeciles() {
        org.apache.commons.math3.distribution.NormalDistribution normal =
                new org.apache.commons.math3.distribution.NormalDistribution();
        double expected = IntStream.range(0, 10)
                .mapToDouble(bin -> normal.probability(
                        normal.inverseCumulativeProbability(bin / 10.0) - 0.5,
                        normal.inverseCumulativeProbability((bin + 1) / 10.0) - 0.5))
                .map(share -> (share - 0.1) * Math.log(share / 0.1))
                .sum();
        for (double centre : new double[] {0, 3, 1e9}) {
            assertThat(Stability.between(normal(1, centre), normal(2, centre + 0.5)))
                    .isCloseTo(expected, within(0.015));
            assertThat(Stability.between(normal(1, centre), normal(2, centre))).isLessThan(0.001);
        }
    }

    @Test
    void valuesThatGoMissingOrLeaveAConstantShow() {
        Histogram zeros = of(DoubleStream.generate(() -> 0).limit(100));
        for (double other : new double[] {-5, 5, Double.NaN}) {
            assertThat(Stability.between(zeros, of(IntStream.range(0, 100).mapToDouble(i -> i < 50 ? 0 : other))))
                    .isGreaterThan(1);
        }
    }

    @Test
    void partsAddUpToTheSameHistogramInAnyOrder() {
        Random random = new Random(3);
        double[] values = DoubleStream.generate(() -> Math.sinh(5 * random.nextGaussian()))
                .limit(20_000)
                .toArray();
        Histogram.Builder sum = new Histogram.Builder(InputProfiler.BUCKETS);
        sum.add(of(Arrays.stream(values, 100, values.length).sorted()));
        sum.add(of(Arrays.stream(values, 0, 100)));
        assertThat(sum.build()).usingRecursiveComparison().isEqualTo(of(Arrays.stream(values)));
        assertThat(sum.build().buckets()).hasSizeBetween(InputProfiler.BUCKETS / 2, InputProfiler.BUCKETS);
        assertThat(Arrays.stream(sum.build().counts()).sum()).isEqualTo(values.length);
    }
}
