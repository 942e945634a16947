package dev.shortlist.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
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
                "UNSTATED|-|NaN",
                "UNSTATED|$1,200.50|1200.5",
                "UNSTATED|1.200,50 €|1200.5",
                "UNSTATED|-£3|-3",
                "UNSTATED|R$ -3|-3",
                "UNSTATED|($5.00)|-5",
                "UNSTATED|$ (5.00)|-5",
                "UNSTATED|(5)|-5",
                "UNSTATED|12.5%|0.125",
                "COMMA|7,5 %|0.075",
                "UNSTATED|$ -|0",
                "UNSTATED|CHF 1'200.5|1200.5",
                "UNSTATED|₹1,20,000.50|120000.5",
                "DOUBTFUL|1.25|1.25",
                "UNSTATED|(5|NaN",
                "UNSTATED|$5%|NaN",
                "UNSTATED|--5|NaN",
                "UNSTATED|$|NaN",
                "UNSTATED|5 kg|NaN"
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
                "25-Mar-24",
                "March 25, 2024",
                "2024-03-25 00:00",
                "2024-03-25T02:00:00+02:00",
                "3/25/2024 12:00 AM"
            })
    void datesAreReadAsPeopleWriteThem(String text) {
        assertThat(TextFormat.CSV.dateTime(text))
                .isEqualTo(LocalDate.of(2024, 3, 25).atStartOfDay());
    }

    @Test
    void whatIsAmbiguousNamesTheSettingThatSettlesIt() {
        assertThatThrownBy(() -> DecimalMark.UNSTATED.parse("1,234"))
                .hasMessageContainingAll("1234 or 1.234", "decimal");
        assertThatThrownBy(() -> Dates.parse("01/02/2024", null, null)).hasMessageContaining("date_format");
        assertThat(Dates.parse("01/02/2024", "d/M/yyyy", null).local())
                .isEqualTo(LocalDate.of(2024, 2, 1).atStartOfDay());
        assertThat(Dates.parse("02/25/2024", "d/M/yyyy", null)).isNull();
        assertThat(Dates.parse("2024-02-30", null, null)).isNull();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "3/4/2024 25/4/2024|2024-04-03",
                "3/4/2024 4/25/2024|2024-03-04",
                "3/4/75 4/25/24|1975-03-04",
                "03.04.24 25.04.24|2024-04-03",
                "3/4/2024 5/6/2024|date_format",
                "3/4/2024 25/4/2024 4/25/2024|date_format",
                "24-01-25 24-02-03 25-12-31|date_format",
                "19-01-01 21-03-01 24-06-01|date_format",
                "19/01/01 21/03/01|date_format",
                "3/4/49 4/25/24|either century"
            })
    void aColumnSettlesTheOrderOfItsDatesOrElseSaysSo(String column, String first) {
        List<String> cells = List.of(column.split(" "));
        TextFormat format = TextFormat.CSV.with(ColumnStyle.shownBy(cells));
        if (first.contains("-")) {
            assertThat(format.dateTime(cells.get(0)))
                    .isEqualTo(LocalDate.parse(first).atStartOfDay());
        } else {
            assertThatThrownBy(() -> format.dateTime(cells.get(0))).hasMessageContaining(first);
        }
    }

    @Test
    void twoDigitsOfAStatedFormatAreAYearFrom1950On() {
        assertThat(Dates.parse("1/2/50", "M/d/yy", null).local()).hasYear(1950);
        assertThat(Dates.parse("1/2/49", "M/d/yy", null).local()).hasYear(2049);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    2026-11-01 20:30:00.25 -0500 EST                          |           | 2026-11-02T01:30:00.250 | 2026-11-01
    2026-11-01 20:30:00 +0300 +03 m=+0.001                    |           | 2026-11-01T17:30        | 2026-11-01
    2026-11-01T00:30+01:00[Europe/Berlin]                     |           | 2026-10-31T23:30        | 2026-11-01
    2026-07-01 00:30:00 Europe/Berlin                         |           | 2026-06-30T22:30        | 2026-07-01
    2026-11-01 20:30 America/Chicago                          |           | 2026-11-02T02:30        | 2026-11-01
            2026-11-01 20:30 PST                                      |           | 2026-11-02T04:30        | 2026-11-01
    Sun Nov 01 2026 20:30:00 GMT-0500 (Eastern Standard Time) |           | 2026-11-02T01:30        | 2026-11-01
    Sun, 01 Nov 2026 20:30:00 GMT                             |           | 2026-11-01T20:30        | 2026-11-01
    Sun Nov  1 20:30:00 UTC 2026                              |           | 2026-11-01T20:30        | 2026-11-01
    01/Nov/2026:20:30:00 +0000                                |           | 2026-11-01T20:30        | 2026-11-01
    01NOV2026:20:30:00                                        |           | 2026-11-01T20:30        | 2026-11-01
    01-NOV-2026 08.30.00.000000 PM                            |           | 2026-11-01T20:30        | 2026-11-01
    November 1st, 2026 at 8:30\u202fp.m.                      |           | 2026-11-01T20:30        | 2026-11-01
    11/25/2026,\u00a012:05:00\u202fAM                         |           | 2026-11-25T00:05        | 2026-11-25
    20261101T203000Z                                          |           | 2026-11-01T20:30        | 2026-11-01
    20261101T203000-0500                                      |           | 2026-11-02T01:30        | 2026-11-01
    20261101203000                                            |           | 2026-11-01T20:30        | 2026-11-01
    20261101203000250                                         |           | 2026-11-01T20:30:00.250 | 2026-11-01
    202611012030                                              |           | 2026-11-01T20:30        | 2026-11-01
    20261101.0                                                |           | 2026-11-01T00:00        | 2026-11-01
            1 Sept 2026                                               |           | 2026-09-01T00:00        | 2026-09-01
            25112026                                                  |           | 2026-11-25T00:00        | 2026-11-25
    1798452000                                                |           | 2026-12-28T10:00        | 2026-12-28
    1798452000.5                                              | d/M/yyyy  | 2026-12-28T10:00:00.500 | 2026-12-28
    1.798452E12                                               |           | 2026-12-28T10:00        | 2026-12-28
    1798452000000000                                          |           | 2026-12-28T10:00        | 2026-12-28
    1798452000000000000                                       |           | 2026-12-28T10:00        | 2026-12-28
    46023.75                                                  |           | 2026-01-01T18:00        | 2026-01-01
    25569                                                     | excel     | 1970-01-01T00:00        | 1970-01-01
    20454                                                     | unix_days | 2026-01-01T00:00        | 2026-01-01
    -86400                                                    | unix      | 1969-12-31T00:00        | 1969-12-31
    86400000                                                  | unix_ms   | 1970-01-02T00:00        | 1970-01-02
    261101                                                    | yyMMdd    | 2026-11-01T00:00        | 2026-11-01
    """)
    void timesAreReadAsOtherSystemsWriteThem(
            String text, String dateFormat, LocalDateTime inUtc, LocalDate writtenDay) {
        WrittenTime time = Dates.parse(text, dateFormat, null);
        assertThat(time.on(ZoneOffset.UTC)).isEqualTo(inUtc);
        assertThat(time.day(null)).isEqualTo(writtenDay);
    }

    @ParameterizedTest
    @ValueSource(strings = {"20454", "261101", "01022026", "2026110120", "2026-11-01 20:30 CST"})
    void aDateThatHasSeveralReadingsIsRefused(String text) {
        assertThatThrownBy(() -> Dates.parse(text, null, null)).hasMessageMatching(".*(date_format|ambiguous).*");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0",
                "7",
                "2026",
                "99999",
                "999999",
                "07700900123",
                "20261301",
                "2026-11-01 20:30 tomorrow",
                "1E99"
            })
    void otherNumbersAndWordsAreNoDates(String text) {
        assertThat(Dates.parse(text, null, null)).isNull();
    }

    @Test
    void amongSpelledDatesAShortNumberIsJunk() {
        TextFormat format = TextFormat.CSV.with(ColumnStyle.shownBy(List.of("2026-11-01", "1 Nov 2026", "12345")));
        assertThat(Stream.of("12345", "45000", "123456").map(format::time)).containsOnlyNulls();
        assertThat(format.dateTime("20261101")).hasYear(2026);
    }
}
