package dev.shortlist.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.shortlist.storage.Block;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeysTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "00042|42",
                "42.0|42",
                "'042|42",
                "=\"00042\"|42",
                "\u202a+12025550115\u202c|12025550115",
                "4\u200b2|42",
                "+1 (202) 555-0117|12025550117",
                "001 202 555 0117|12025550117",
                "tel:+1-202-555-0117|12025550117",
                "202.555.0000|2025550000",
                "+49 (0)30 123456|4930123456",
                "12025550117.0|12025550117",
                "MAILTO:Ann@Example.com|ann@example.com",
                "\"Ann, B\" <Ann@example.com>|ann@example.com",
                "'ann@example.com';|ann@example.com",
                "SMTP:ann@example.com.|ann@example.com",
                "-1234567|-1234567",
                "12-34|12-34",
                "<42>|<42>",
                "000|0"
            })
    void aLooseKeyHasNoneOfWhatOtherSystemsAdd(String key, String loose) {
        assertThat(Keys.loose(key)).isEqualTo(loose);
    }

    private static KeyForms formsOf(String keys) {
        KeyForms forms = new KeyForms();
        Splitter.on(';').split(keys).forEach(key -> forms.add(key, Keys.loose(key)));
        return forms;
    }

    @ParameterizedTest
    @CsvSource({
        "0035g00000QxaTkAAJ;0035g00000QxbTkAAJ, 0035g00000QxoTk, true",
        "AB12CD;EF34GH, AB12 CD, true",
        "C00042;C00043, 42, true",
        "+12025550101;+12025550102, (202) 555-0117, true",
        "+4930123456;+491701234567, 030 123457, true",
        "ann@example.com, bob at example.com, true",
        "+12025550101;+442079460000, 202-555-0117, true",
        "+12025550101;+12025550102, +442079460000, false",
        "ann@example.com, ann@example.com:bob@example.com, true",
        "10000000;99999999, 9999999, false",
        "1000;9999, 7, false",
        "+12025550101;+12025550102, 1 202 555 9999, false",
        "ann@example.com, o'brien+news@mail.example.org, false",
        "1f0e8400-e29b-41d4, 0a0e8400-e29b-41d4, false",
        "C1;C2, C1000, false"
    })
    void aKeyIsForeignOnlyInAFormThatNoCustomerHas(String customers, String optOut, boolean foreign) {
        assertThat(formsOf(optOut).foreignTo(formsOf(customers)))
                .isEqualTo(Optional.of(optOut).filter(key -> foreign));
    }

    /** {@link Keys#loose} is the definition, and the scanner takes a shortcut for most keys. */
    @Test
    void theScannerHashesTheLooseFormOfAnyKeyAndNotesItsForm() {
        Random random = new Random(29);
        List<String> alphabets =
                List.of("0123456789", "0019.-", "0aZ9", "00aB.@-_ ", "01 +()-/", "0aZ.@'\"=<>:;,\t\u200bÉ");
        for (int trial = 0; trial < 3000; trial++) {
            String alphabet = alphabets.get(trial % alphabets.size());
            KeyForms scanned = new KeyForms();
            KeyForms expected = new KeyForms();
            KeyScanner scanner = new KeyScanner(scanned);
            for (int i = 0; i < 50; i++) {
                String key = random.ints(1 + random.nextInt(2 + trial % 9), 0, alphabet.length())
                        .mapToObj(at -> alphabet.substring(at, at + 1))
                        .collect(joining());
                byte[] padded = ("#" + key + "#").getBytes(UTF_8);
                assertThat(scanner.scan(padded, 1, padded.length - 1)).as(key).isEqualTo(Keys.hash(Keys.loose(key), 0));
                expected.add(key, Keys.loose(key));
            }
            assertThat(scanned)
                    .usingRecursiveComparison()
                    .comparingOnlyFields("examples")
                    .isEqualTo(expected);
        }
    }

    @Test
    void aWholeNumberHasTheFormOfItsText() {
        KeyForms numbers = new KeyForms();
        Block digits = new Block();
        digits.addDigits(12025550101L);
        new KeyScanner(numbers).scan(digits.bytes(), 0, digits.size());
        assertThat(formsOf("+1 202 555 0199").foreignTo(numbers)).isEmpty();
        assertThat(formsOf("2025550199").foreignTo(numbers)).isPresent();
    }
}
