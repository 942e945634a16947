package dev.shortlist.campaign.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ArmTest {
    private static Arm simulate(Random random, int customers, double rate) {
        double[] spend = DoubleStream.generate(() -> random.nextDouble() < rate ? 40 * random.nextDouble() : 0)
                .limit(customers)
                .toArray();
        double total = Arrays.stream(spend).sum();
        long responders = Arrays.stream(spend).filter(amount -> amount > 0).count();
        return new Arm(
                customers,
                responders,
                responders,
                BigDecimal.valueOf(total),
                Arrays.stream(spend)
                        .map(amount -> Math.pow(amount - total / customers, 2))
                        .sum());
    }

    @Test
    void theIntervalsCoverAKnownEffectAbout95TimesIn100() {
        Random random = new Random(8);
        int rates = 0;
        int revenues = 0;
        for (int trial = 0; trial < 2000; trial++) {
            Arm treated = simulate(random, 1500, 0.13).plus(simulate(random, 2500, 0.13));
            Arm control = simulate(random, 800, 0.10);
            rates += treated.uplift(control).low() <= 0.03
                            && 0.03 <= treated.uplift(control).high()
                    ? 1
                    : 0;
            revenues += treated.revenueUplift(control).low() <= 0.6
                            && 0.6 <= treated.revenueUplift(control).high()
                    ? 1
                    : 0;
        }
        assertThat(List.of(rates / 20.0, revenues / 20.0))
                .allSatisfy(covered -> assertThat(covered).isBetween(93.5, 96.5));
    }

    @Test
    void theSmallestDetectableUpliftIsFoundAboutFourTimesInFive() {
        double uplift = Arm.detectable(0.3, 4000, 1000);
        assertThat(uplift).isCloseTo(2.8 * Math.sqrt(0.3 * 0.7 * (1 / 4000.0 + 1 / 1000.0)), within(1e-4));
        Random random = new Random(9);
        assertThat(IntStream.range(0, 500)
                        .filter(trial -> simulate(random, 4000, 0.3 + uplift)
                                .verdict(simulate(random, 1000, 0.3))
                                .contains("a gain"))
                        .count())
                .isBetween(370L, 425L);
    }
}
