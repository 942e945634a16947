package dev.shortlist.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextFormatTest {
    @Test
    void plainNumbersParseAsJavaParsesThem() {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            String text = BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(18))
                    .toPlainString();
            assertThat(DecimalMark.UNSTATED.parse(text)).as(text).isEqualTo(Double.parseDouble(text));
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "UNSTATED|1,5|1.5",
                "UNSTATED|0,125|0.125",
                "UNSTATED|1.234|1.234",
                "UNSTATED|1,234.5|1234.5",
                "UNSTATED|1.234,5|1234.5",
                "UNSTATED|1 234 567|1234567",
                "UNSTATED|1e-3|0.001",
                "POINT|1,234|1234",
                "COMMA|1,234|1.234",
                "COMMA|1.234|1234",
                "COMMA|1.5|NaN",
                "UNSTATED|1d|NaN",
                "UNSTATED|0x10|NaN",
                "UNSTATED|.|NaN",
                "UNSTATED|-|NaN"
            })
    void numbersAreReadAsPeopleWriteThem(DecimalMark mark, String text, double expected) {
        assertThat((Object) mark.parse(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2024-03-25",
                "2024/3/25",
                "20240325",
                "25/03/2024",
                "03/25/2024",
                "25.03.2024",
                "25 Mar 2024",
                "25-MAR-2024",
                "March 25, 2024",
                "2024-03-25 00:00",
                "2024-03-25T02:00:00+02:00",
                "3/25/2024 12:00 AM"
            })
    void datesAreReadAsPeopleWriteThem(String text) {
        assertThat(Dates.parse(text, null)).isEqualTo(LocalDate.of(2024, 3, 25).atStartOfDay());
    }

    @Test
    void whatIsAmbiguousNamesTheSettingThatSettlesIt() {
        assertThatThrownBy(() -> DecimalMark.UNSTATED.parse("1,234"))
                .hasMessageContainingAll("1234 or 1.234", "decimal");
        assertThatThrownBy(() -> Dates.parse("01/02/2024", null)).hasMessageContaining("date_format");
        assertThat(Dates.parse("01/02/2024", "d/M/yyyy"))
                .isEqualTo(LocalDate.of(2024, 2, 1).atStartOfDay());
        assertThat(Dates.parse("02/25/2024", "d/M/yyyy")).isNull();
        assertThat(Dates.parse("2024-02-30", null)).isNull();
    }
}
