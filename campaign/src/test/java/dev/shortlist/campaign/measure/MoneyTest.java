package dev.shortlist.campaign.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MoneyTest {
    @Test
    void aSumIsThatOfTheDecimalsThatItsAmountsPrintAs() {
        Random random = new Random(29);
        for (int trial = 0; trial < 2000; trial++) {
            Money sum = new Money();
            BigDecimal expected = BigDecimal.ZERO;
            for (int i = 0; i < 20; i++) {
                BigDecimal amount =
                        BigDecimal.valueOf(random.nextLong() >> (20 + random.nextInt(44)), random.nextInt(11));
                if (i % 2 == 0) {
                    sum.add(amount);
                } else {
                    sum.add(amount.doubleValue());
                }
                expected = expected.add(amount.setScale(8, RoundingMode.HALF_UP));
            }
            assertThat(sum.toDecimal()).isEqualByComparingTo(expected);
            assertThat(sum.toDouble()).isEqualTo(expected.doubleValue());
        }
    }
}
