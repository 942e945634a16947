package dev.shortlist.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shortlist.ShortlistException;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.json.Json;
import dev.shortlist.run.store.Run;
import dev.shortlist.source.Table;
import java.time.LocalDate;
import org.apache.spark.sql.Encoders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterTest extends EngineTest {
    private static final String ROWS = """
            id,x,age,Home Country,joined,vip,card
            a,6,9,NA,25/03/2024,yes,1234567890123456789
            b,5,30,US,2024-01-05,no,1234567890123456788
            c,4,100,,13 Dec 2023,NA,
            d,3,NA,NULL,,true,
            e,2,40.5,${env:HOME},2024-03-26 08:00,0,
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            age between 30 and 40.5                            | b e
            AGE > '10' and not age = 100                       | b e
            age in (9, 100) or age is null                     | a c d
            age / 0 is null and age * 2 >= 60                  | b c e
            `Home Country` = 'NA'                              | a
            home_country is null                               | a c d
            home_country <> 'US' and home_country like '$%}'   | e
            home_country = '${env:HOME}'                       | e
            lower(home_country) ilike 'U_'                     | b
            joined >= '2024-03-25'                             | a e
            joined < date'2024-01-06' and year(joined) = 2024  | b
            joined < current_date - interval 30 days           | a b c e
            vip                                                | a d
            vip is not true                                    | b c e
            card = 1234567890123456789                         | a
            case when age > 50 then 'old' else 'young' end = 'old' | c
            cast(age as double) > cast(x as int) * 10          | c e
            """)
    void textIsComparedAsWhatItMeets(String filter, String expected) {
        write("data.csv", ROWS);
        assertThat(String.join(
                        " ", keys(scoreByX("{location: data.csv, key: id}", "where: " + Json.write(filter), ""))))
                .isEqualTo(expected);
    }

    @Test
    void aCellThatWillNotConvertIsARejectUnlessTheRowIsOutAnyway() {
        write("data.csv", "id,x,gender,age\na,1,F,35\nb,1,F,old\nc,1,M,old\n");
        Run run = scoreByX("{location: data.csv, key: id}", "where: gender = 'F' and age > 30", "max_rejects: 1");
        assertThat(keys(run)).containsExactly("a");
        assertThat(rejects(run)).containsExactly("b|age|is not a number|old");
    }

    @Test
    void currentDateIsTheRunsOwnDate() {
        write("data.csv", "id,x,due\na,1,2001-02-03\nb,1,2001-02-04\n");
        source("s", "{location: data.csv, key: id}");
        try (Table table = engine.sources().open(engine.sources().resolve("s"))) {
            assertThat(table.rows()
                            .where(Filter.bind("due = current_date()", table, LocalDate.of(2001, 2, 3))
                                    .passes())
                            .select("id")
                            .as(Encoders.STRING())
                            .collectAsList())
                    .containsExactly("a");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            reflect('java.lang.System', 'getenv', 'HOME') = '' | cannot call "reflect"
            identifier('reflect')('a', 'b') = ''         | cannot
            id in (select id from parquet.`/nothing`)          | subquery
            exists (select 1)                                  | subquery
            rand() < 0.5                                       | cannot call "rand"
            repeat('a', 1000000000) = ''                       | cannot call "repeat"
            id rlike '(a+)+b'                                  | cannot hold RLike
            age >                                              | cannot be read
            """)
    void whatIsNotListedIsRefused(String filter, String message) {
        assertThatThrownBy(() -> Filter.parse(filter))
                .isInstanceOf(ShortlistException.class)
                .hasMessageContaining(message);
    }

    @Test
    void lengthAndDepthAreLimited() {
        assertThatThrownBy(() -> Filter.parse("x = 1 or ".repeat(3000) + "true"))
                .hasMessageContaining("limit of 20000");
        assertThatThrownBy(() -> Filter.parse("(".repeat(41) + "x" + ")".repeat(41)))
                .hasMessageContaining("limit of 40");
        assertThatThrownBy(() -> Filter.parse("not ".repeat(4000) + "x")).isInstanceOf(ShortlistException.class);
    }

    @Test
    void likelyMistakesAreNamed() {
        write("data.csv", ROWS);
        assertThatThrownBy(() -> scoreByX("{location: data.csv, key: id}", "where: age > x", ""))
                .hasMessageContaining("9 is above 10");
        assertThatThrownBy(() -> scoreByX("{location: data.csv, key: id}", "where: '\"Home Country\" > 5'", ""))
                .hasMessageContaining("backticks");
    }

    @Test
    void twoCellsThatDifferOnlyInSpellingAreARejectUntilTheirColumnsHaveTypes() {
        write("data.csv", "id,x,a,b\n1,1,10.50,10.5\n2,1,2026-11-01 20:30,2026-11-01\n3,1,7,8\n4,1,Leeds,Leeds\n");
        Run run = scoreByX("{location: data.csv, key: id}", "where: a <> b", "max_rejects: 2");
        assertThat(keys(run)).containsExactly("3");
        assertThat(rejects(run)).hasSize(2).allMatch(reject -> reject.contains("give both columns types"));
    }
}
