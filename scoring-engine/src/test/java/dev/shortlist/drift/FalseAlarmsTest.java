package dev.shortlist.drift;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FalseAlarmsTest {
    private static final int TRIALS = 400;

    /** A run of about so many rows, with inputs of every kind, of which the score is moved by {@code shift}. */
    private static Drift.Side run(Random random, long id, int size, double shift) {
        int rows = (int) Math.round(size + Math.sqrt(size) * random.nextGaussian());
        Map<String, Histogram> inputs = new LinkedHashMap<>();
        for (int i = 0; i < 4; i++) {
            inputs.put(
                    "amount " + i,
                    histogram(
                            rows,
                            each -> each.add(
                                    random.nextInt(50) == 0 ? Double.NaN : Math.exp(random.nextGaussian()), 1)));
            inputs.put("flag " + i, histogram(rows, each -> each.add(random.nextInt(30) == 0 ? 1 : 0, 1)));
            inputs.put("town " + i, histogram(rows, each -> each.add("town " + random.nextInt(200), 1)));
        }
        long rejected = random.doubles(rows).filter(draw -> draw < 0.005).count();
        return new Drift.Side(
                id,
                rows,
                rejected,
                new Profile(histogram(rows, each -> each.add(shift + random.nextGaussian(), 1)), inputs, id));
    }

    private static Histogram histogram(int rows, Consumer<Histogram.Builder> addOne) {
        Histogram.Builder builder = new Histogram.Builder(InputProfiler.BUCKETS);
        IntStream.range(0, rows).forEach(row -> addOne.accept(builder));
        return builder.build();
    }

    private static double percentWithAlarm(int size, double shift) {
        Random random = new Random(size);
        return 100.0
                * IntStream.range(0, TRIALS)
                        .filter(trial -> !Drift.between(run(random, 1, size, 0), run(random, 2, size, shift))
                                .moved()
                                .isEmpty())
                        .count()
                / TRIALS;
    }

    @ParameterizedTest
    @ValueSource(ints = {30, 100, 200, 600})
    void twoSamplesOfOnePopulationSeldomRaiseAnAlarm(int size) {
        assertThat(percentWithAlarm(size, 0)).isLessThanOrEqualTo(5);
    }

    @Test
    void aRealShiftInASmallSegmentIsStillNamed() {
        assertThat(percentWithAlarm(100, 1.2)).isGreaterThan(95);
    }
}
