package dev.shortlist.campaign.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArmTest {
    private static Arm simulate(Random random, int customers, double rate) {
        return simulate(random, customers, rate, () -> 40 * random.nextDouble());
    }

    private static Arm simulate(Random random, int customers, double rate, DoubleSupplier spend) {
        int buyers = 0;
        double total = 0;
        double squares = 0;
        // The gaps between buyers are geometric, so only the buyers cost time.
        for (double at = gap(random, rate); at <= customers; at += gap(random, rate)) {
            double amount = spend.getAsDouble();
            buyers++;
            total += amount;
            squares += amount * amount;
        }
        return new Arm(customers, buyers, buyers, BigDecimal.valueOf(total), squares - total * total / customers);
    }

    private static double gap(Random random, double rate) {
        return 1 + Math.floor(Math.log(1 - random.nextDouble()) / Math.log(1 - rate));
    }

    @Test
    void theIntervalsCoverAKnownEffectAbout95TimesIn100() {
        Random random = new Random(8);
        int rates = 0;
        int revenues = 0;
        for (int trial = 0; trial < 2000; trial++) {
            Arm treated = simulate(random, 4000, 0.13);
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
        assertThat(rates / 20.0).isBetween(93.5, 96.5);
        // One end of this interval errs on the safe side.
        assertThat(revenues / 20.0).isBetween(94.0, 97.5);
    }

    @ParameterizedTest
    @CsvSource({
        "1080,120,0.02",
        "9000,1000,0.02",
        "1080,120,0.005",
        "120,120,0.2",
        "90000,10000,0.005",
        "300,5000,0.05",
        "4000,1000,0.3"
    })
    void theDetectableUpliftIsFoundFourTimesInFive(int treated, int control, double rate) {
        double uplift = DetectableUplift.of(rate, treated, control);
        Random random = new Random(9);
        long gains = IntStream.range(0, 4000)
                .filter(trial -> simulate(random, treated, rate + uplift)
                        .verdict(simulate(random, control, rate))
                        .contains("a gain"))
                .count();
        assertThat(gains / 40.0).isBetween(77.0, 83.0);
    }

    @Test
    void tinyGroupsDetectNothingAndHugeOnesAgreeWithTheNormalApproximation() {
        assertThat(DetectableUplift.of(0.5, 2, 2)).isNull();
        assertThat(DetectableUplift.of(0.02, 100, 0)).isNull();
        assertThat(DetectableUplift.of(0.02, 27_000_000, 3_000_000))
                .isCloseTo(2.8016 * Math.sqrt(0.02 * 0.98 * (1 / 27e6 + 1 / 3e6)), within(3e-6));
    }

    @ParameterizedTest
    @CsvSource({
        "1080,120,0.02,1",
        "9000,1000,0.02,1",
        "1080,120,0.005,1.5",
        "1080,120,0.2,2",
        "9000,1000,0.005,0.3",
        "90000,10000,0.005,1.5",
        "120,1080,0.02,1",
        "500,500,0.02,1",
        "2000,1000,0.02,1.5"
    })
    void withNoEffectSkewedSpendSeldomShowsAGainOrALoss(int treated, int control, double rate, double sigma) {
        Random random = new Random(10);
        DoubleSupplier lognormal = () -> Math.exp(3 + sigma * random.nextGaussian());
        List<Arm.Estimate> found = Stream.generate(() -> simulate(random, treated, rate, lognormal)
                        .revenueUplift(simulate(random, control, rate, lognormal)))
                .limit(4000)
                .toList();
        assertThat(found.stream().filter(estimate -> estimate.low() > 0).count() / 40.0)
                .isLessThanOrEqualTo(4);
        assertThat(found.stream().filter(estimate -> estimate.high() < 0).count() / 40.0)
                .isLessThanOrEqualTo(4);
    }

    @Test
    void fewBuyersInEitherGroupAreNamed() {
        Arm many = new Arm(1080, 22, 22, BigDecimal.TEN, 1);
        assertThat(many.fewBuyers(new Arm(120, 2, 2, BigDecimal.ONE, 1), "amount"))
                .get()
                .asString()
                .contains("too few buyers", "22, against 2");
        assertThat(many.fewBuyers(many, "amount")).isEmpty();
        assertThat(many.fewBuyers(Arm.EMPTY, "amount")).isEmpty();
    }
}
