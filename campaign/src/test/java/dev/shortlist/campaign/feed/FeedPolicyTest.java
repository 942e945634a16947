package dev.shortlist.campaign.feed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.drift.Histogram;
import dev.shortlist.drift.RunSummary;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FeedPolicyTest {
    @ParameterizedTest
    @CsvSource({
        "CONSENT, 950, 900, 1000,",
        "CONSENT, 949, 900, 1000, 1000",
        "CONSENT, 90, 100, 100,",
        "CONSENT, 89, 100, 100, 100",
        "CONSENT, 4, 8, 9, 8",
        "CONSENT, 0, 0, 0,",
        "EXCLUSION, 501, 1000, 5000,",
        "EXCLUSION, 500, 1000, 5000, 1000",
        "INCOMPLETE_LOOKUP, 950, 1000, 5000,",
        "INCOMPLETE_LOOKUP, 949, 1000, 5000, 1000",
        "COMPLETE_LOOKUP, 1, 1000, 1000,",
        "HOLDOUT, 800, 1000, 5000,",
        "HOLDOUT, 799, 1000, 5000, 1000"
    })
    void aFeedHasShrunkJustPastTheLimitForItsUse(
            FeedPolicy.Use use, long size, long last, long largest, Long comparedWith) {
        assertThat(FeedPolicy.shrinkage(use, size, new FeedPolicy.Baseline(last, largest))
                        .map(FeedPolicy.Shrinkage::before))
                .isEqualTo(Optional.ofNullable(comparedWith));
    }

    @Test
    void aFeedThatWasOnlyAllowedDoesNotLowerItsBaseline() {
        FeedPolicy.Baseline before = new FeedPolicy.Baseline(80, 100);
        assertThat(before.after(10, false)).isEqualTo(before);
        assertThat(before.after(70, true)).isEqualTo(new FeedPolicy.Baseline(70, 100));
        assertThat(before.after(120, false)).isEqualTo(new FeedPolicy.Baseline(80, 120));
    }

    @Test
    void eachOtherSignStartsJustPastItsLimit() {
        assertThat(List.of(
                        FeedPolicy.hasLostMatches(11, 22),
                        FeedPolicy.lacksCustomers(21, 100),
                        FeedPolicy.lacksRecipients(21, 100),
                        FeedPolicy.lacksRecipients(3, 3),
                        FeedPolicy.hasTooManyUndated(11, 1000)))
                .containsOnly(true);
        assertThat(List.of(
                        FeedPolicy.hasLostMatches(10, 20),
                        FeedPolicy.hasLostMatches(51, 100),
                        FeedPolicy.lacksCustomers(20, 100),
                        FeedPolicy.lacksRecipients(20, 100),
                        FeedPolicy.lacksRecipients(10, 11),
                        FeedPolicy.lacksRecipients(0, 0),
                        FeedPolicy.hasTooManyUndated(10, 1000)))
                .containsOnly(false);
    }

    private static RunSummary run(Random random, int customers, double mean, double missing) {
        Histogram.Builder scores = new Histogram.Builder(1024);
        IntStream.range(0, customers).forEach(customer -> scores.add(mean + random.nextGaussian(), 1));
        return new RunSummary(1, scores.build(), Map.of("spend", missing));
    }

    @Test
    void anInputIsBrokenIfItsMissingShareHasRisenByTwentyPointsOrWithNoEarlierRunIsAlwaysMissing() {
        DoubleFunction<RunSummary> missing = share -> run(new Random(1), 50, 0, share);
        assertThat(FeedPolicy.drift(missing.apply(0.3), missing.apply(0.1)))
                .containsExactly("the input \"spend\" is missing in 30% of the rows, and was in 10%");
        assertThat(FeedPolicy.drift(missing.apply(0.29), missing.apply(0.1))).isEmpty();
        assertThat(FeedPolicy.drift(missing.apply(1), missing.apply(1))).isEmpty();
        assertThat(FeedPolicy.drift(missing.apply(1), null))
                .containsExactly("the input \"spend\" is missing in 100% of the rows");
        assertThat(FeedPolicy.drift(missing.apply(0.99), null)).isEmpty();
    }

    /** Two normal distributions whose means are d apart have a PSI of about d squared. */
    @Test
    void scoresHaveShiftedIfTheirPsiIsLargeAndBeyondChance() {
        Random random = new Random(2);
        RunSummary released = run(random, 20_000, 0, 0);
        assertThat(FeedPolicy.drift(run(random, 20_000, 0.6, 0), released))
                .singleElement()
                .asString()
                .contains("PSI 0.3");
        assertThat(FeedPolicy.drift(run(random, 20_000, 0.4, 0), released)).isEmpty();
        for (int customers : new int[] {10, 30, 100}) {
            assertThat(IntStream.range(0, 1000)
                            .filter(round -> !FeedPolicy.drift(
                                            run(random, customers, 0, 0), run(random, customers, 0, 0))
                                    .isEmpty())
                            .count())
                    .as("False alarms in 1,000 runs of %s customers", customers)
                    .isLessThanOrEqualTo(4);
        }
    }
}
