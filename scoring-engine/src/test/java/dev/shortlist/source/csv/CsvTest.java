package dev.shortlist.source.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shortlist.engine.EngineTest;
import dev.shortlist.model.Corpus;
import dev.shortlist.model.Pmml;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunResult;
import dev.shortlist.source.Table;
import dev.shortlist.text.DateOrder;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest extends EngineTest {
    private static final String SOURCE = "{location: data.csv, key: id}";
    private static final String CLEAN = "id,x,note\n007,1234.5,\"a, \"\"b\"\"\"\n7,0.25,\"two\nlines\"\n8,-3,\n";
    private static final List<List<Object>> RESULT = List.of(
            List.of("007", 1234.5, 1L, "a, \"b\""),
            List.of("7", 0.25, 2L, "two\nlines"),
            Arrays.asList("8", -3.0, 3L, null));

    static Stream<String> savedFiles() {
        String semicolons = "id;x;note\n007;1234,5;\"a, \"\"b\"\"\"\n7;0,25;\"two\nlines\"\n8;-3;\n";
        return Stream.of(
                CLEAN,
                "\ufeff" + CLEAN,
                "\ufeff" + CLEAN.replace("id,", "\"id\","),
                CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r"),
                CLEAN.strip(),
                semicolons,
                semicolons.replace("1234,5", "1.234,5"),
                semicolons.replace(';', '\t'),
                "sep=;\n" + semicolons,
                CLEAN.replace("1234.5", "\"1,234.5\""),
                "\n,,\n" + CLEAN.replace("\n8", "\n\n ,,\n8") + "\n\n",
                "Customers, March\n\n" + CLEAN,
                "Customers,,\nExported today,,\n" + CLEAN,
                CLEAN.replace("id,x,note", " ID , X ,Note"),
                CLEAN.replace("\"\n", "\",\n").replace("-3,", "-3,,"));
    }

    @ParameterizedTest
    @MethodSource("savedFiles")
    void aFileAsPeopleSaveItGivesTheCleanFilesResult(String content) {
        write("data.csv", content);
        assertThat(rows(scoreByX(SOURCE, "keep: [note]", ""))).isEqualTo(RESULT);
    }

    @Test
    void gzipIsRead() throws IOException {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(directory.resolve("data.csv.gz")))) {
            out.write(CLEAN.getBytes(UTF_8));
        }
        assertThat(rows(scoreByX("{location: data.csv.gz, key: id}", "keep: [note]", "")))
                .isEqualTo(RESULT);
    }

    @Test
    void aSingleFileWithNoKeyNumbersItsRowsBeforeTheFilter() {
        write("data.csv", "x,group\n5,a\n\n6,b\n7,a\n");
        assertThat(keys(scoreByX("{location: data.csv}", "where: group = 'a'", "")))
                .containsExactly("3", "1");
        write("many/a.csv", "x\n1\n");
        write("many/b.csv", "x\n2\n");
        assertThatThrownBy(() -> scoreByX("{location: many}", "", "")).hasMessageContaining("pass --key");
    }

    @Test
    void theFilesOfAFolderAreMatchedByHeaderAndPartitionsArePruned() {
        write("data/region=north/a.csv", "id,x\na,1\n");
        write("data/region=north/b.csv", "X;ID\n2;b\n");
        write("data/region=south/c.csv", "neither,column\n1,2\n");
        assertThat(rows(scoreByX("{location: data, key: id}", "where: region = 'north', keep: [region]", "")))
                .containsExactly(List.of("b", 2.0, 1L, "north"), List.of("a", 1.0, 2L, "north"));
        assertThat(scoreByX("{location: data, key: id}", "", "").failure().message())
                .contains("no column", "region=south/c.csv");
    }

    @Test
    void whatIsAmbiguousNamesItsSettingAndTheSettingSettlesIt() {
        write("data.csv", "id;x;day\na;1,234;01/02/2024\n");
        assertThat(scoreByX(SOURCE, "", "").failure().message()).contains("\"1,234\"", "decimal");
        String february = "where: month(day) = 2";
        assertThat(scoreByX("{location: data.csv, key: id, decimal: ','}", february, "")
                        .failure()
                        .message())
                .contains("\"01/02/2024\"", "date_format");
        assertThat(rows(scoreByX("{location: data.csv, key: id, decimal: ',', date_format: d/M/yyyy}", february, "")))
                .containsExactly(List.of("a", 1.234, 1L));
        write("data.csv", "id,x\nZoë,1\n".getBytes(Charset.forName("windows-1252")));
        assertThatThrownBy(() -> scoreByX(SOURCE, "", "")).hasMessageContainingAll("not UTF-8", "encoding");
        assertThat(keys(scoreByX("{location: data.csv, key: id, encoding: windows-1252}", "", "")))
                .containsExactly("Zoë");
    }

    @Test
    void aRowOfTheWrongWidthIsARejectWhateverTheFilter() {
        write("data.csv", "id,group,x\na,in,1\nb,2\nc,out,3,4\nd,out,5\ne,out,6\n");
        Run run = scoreByX(SOURCE, "where: group = 'in'", "max_rejects: 2");
        assertThat(keys(run)).containsExactly("a");
        assertThat(rejects(run))
                .containsExactly(
                        "b|row|has too few cells for the 3 columns|data.csv, line 3",
                        "c|row|has too many cells for the 3 columns|data.csv, line 4");
    }

    @Test
    void aQuoteThatIsNeverClosedLosesNoRowsInSilence() {
        write("data.csv", "id,x,note\na,1,fine\nb,2,\"open\nc,3,fine\n");
        assertThatThrownBy(() -> scoreByX(SOURCE, "", "")).hasMessageContainingAll("quote on line 3", "never closed");
    }

    @Test
    void typesConvertCellsAndRejectThoseThatWillNot() {
        write("data.csv", "id,x,day\n007,1,2024-02-29\n8,2,soon\n9,3,NA\n");
        Run run = scoreByX(
                "{location: data.csv, key: id, types: {id: integer, day: date}}", "keep: [day]", "max_rejects: 1");
        assertThat(rows(run))
                .containsExactly(Arrays.asList(9L, 3.0, 1L, null), List.of(7L, 1.0, 2L, LocalDate.of(2024, 2, 29)));
        assertThat(rejects(run)).containsExactly("8|day|is not a date|soon");
    }

    @Test
    void publishedFilesLoadAsTheyAre() {
        define(
                "{location: '" + Corpus.shared("data/bank-full.csv") + "'}",
                "where: default = 'no', map: {x: balance}",
                Pmml.sumOf("x"));
        assertThat(run("").result().rows()).isEqualTo(new RunResult.Rows(44_396, 44_396, 0, 0));
        define(
                "{location: '" + Corpus.shared("data/Telco-Customer-Churn.csv") + "', key: customerID}",
                "map: {x: TotalCharges}",
                Pmml.sumOf("x"));
        assertThat(run("").result().rows()).isEqualTo(new RunResult.Rows(7043, 7032, 11, 0));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"id\" \"x\"\n\"1\" 101 1.5\n\"2\" 102 3\n",
                "\"id\"\t\"x\"\n\"17\"\t101\t1.5\n\"4\"\t102\t3\n",
                "\"\",\"id\",\"x\"\n\"1\",101,1.5\n\"2\",102,3\n"
            })
    void rowNamesOfRShiftNoColumn(String content) {
        write("data.csv", content);
        assertThat(rows(scoreByX(SOURCE, "", ""))).containsExactly(List.of("102", 3.0, 1L), List.of("101", 1.5, 2L));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,x\n1,15,7\n2,3,\n",
                "\"id\",\"x\"\n\"1\",\"15\",\"7\"\n",
                "\"id\",\"x\"\n\"a\",15,7\n",
                "\"id\",\"x\"\n\"1\",101,\n"
            })
    void aShortHeaderThatMayLackItsLastNameIsRefused(String content) {
        write("data.csv", content);
        assertThatThrownBy(() -> scoreByX(SOURCE, "", "")).hasMessageContaining("one cell fewer");
    }

    @Test
    void eachColumnSettlesItsOwnDatesHoweverLate() {
        write(
                "data.csv",
                "id,x,us,eu\n"
                        + IntStream.range(0, 3000)
                                .mapToObj(id -> id + ",1,01/02/2024,01/02/2024\n")
                                .collect(joining()) + "last,2,01/25/2024,25/01/2024\n");
        Run run = scoreByX(
                "{location: data.csv, key: id, types: {eu: date}}",
                "where: month(us) = 1 and month(eu) = 2, keep: [us]",
                "");
        assertThat(rows(run)).hasSize(3000).allMatch(row -> row.get(3).equals("01/02/2024"));
        assertThat(run.published().spelling().styleOf("us").dateOrder()).isEqualTo(DateOrder.MONTH_FIRST);
    }

    @Test
    void aLateDateInTheOtherOrderStopsTheRun() {
        write(
                "data.csv",
                "id,x,day\n"
                        + IntStream.range(0, 3000)
                                .mapToObj(id -> id + ",1,01/25/2024\n")
                                .collect(joining()) + "last,2,25/01/2024\n");
        assertThat(scoreByX(SOURCE, "where: year(day) = 2024", "").failure().message())
                .contains("25/01/2024", "another order");
    }

    @Test
    void amountsInSeveralCurrenciesAreKeptButNotCompared() {
        write("data.csv", "id,x,price\na,5%,$5\nb,7%,\u00a37\n");
        assertThat(rows(scoreByX(SOURCE, "keep: [price]", "")).get(0)).containsExactly("b", 0.07, 1L, "\u00a37");
        assertThat(scoreByX(SOURCE, "map: {x: price}", "").failure().message()).contains("several currencies");
        write("data/a.csv", "id,x\na,$100\n");
        write("data/b.csv", "id,x\nb,\u00a5900\n");
        assertThat(scoreByX("{location: data, key: id}", "", "").failure().message())
                .contains("several currencies");
    }

    @Test
    void roundedKeysAreRefusedHoweverTheyAreTypedOrShown() {
        write("data.csv", "id,x\n1.23457E+12,1\n");
        assertThat(scoreByX("{location: data.csv, key: id, types: {id: integer}}", "", "")
                        .failure()
                        .message())
                .contains("spreadsheet has rounded");
        write("data.csv", "id,x\n123456789012345000,1\n987654321098765000,2\n");
        assertThatThrownBy(() -> scoreByX(SOURCE, "", "")).hasMessageContaining("spreadsheet has rounded");
        assertThat(keys(scoreByX("{location: data.csv, key: id, types: {id: text}}", "", "")))
                .hasSize(2);
        write("data.csv", "id,x\n123456789012345000,1\n987654321098765001,2\n");
        assertThat(keys(scoreByX(SOURCE, "", ""))).hasSize(2);
    }

    @Test
    void aRoundNumberAsRWritesItIsItsDigits() {
        write("data.csv", "id,x\n99999,1\n1e+05,2\n1.2e+07,3\n");
        assertThat(keys(scoreByX(SOURCE, "", ""))).containsExactly("12000000", "100000", "99999");
    }

    @ParameterizedTest
    @ValueSource(strings = {"id;x\n1;950\n2;1.200\n", "id,x\n1,\u20ac950\n2,\u20ac1.200\n"})
    void aPointThatMayMarkThousandsIsNotGuessed(String content) {
        write("data.csv", content);
        assertThat(scoreByX(SOURCE, "", "").failure().message()).contains("1.200 or 1200", "decimal");
    }

    @Test
    void datesAreNeverOrderedAsText() {
        write("data.csv", "id,x,day\n1,1,25/01/2024\n");
        assertThatThrownBy(() -> scoreByX(SOURCE, "where: day > '15/01/2024'", ""))
                .hasMessageContaining("Write a date as");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
    void aByteOrderMarkNamesUtf16AndACellInAFormulaIsItsText(String encoding) {
        write(
                "data.csv",
                "\ufeffid\tx\tpost\r\n=\"007\"\t2\t\"=\"\"01067\"\"\"\r\nMalmö\t=\"1\"\t=\"\"\r\n"
                        .getBytes(Charset.forName(encoding)));
        assertThat(rows(scoreByX("{location: data.csv, key: id}", "keep: [post]", "")))
                .containsExactly(List.of("007", 2.0, 1L, "01067"), Arrays.asList("Malmö", 1.0, 2L, null));
    }

    @Test
    void aStreamingSinkGivesOnlyItsCommittedFilesAlsoFromAboveAndBelow() {
        write("lake/sink/day=1/a.csv", "id,x\n1,1\n");
        write("lake/sink/day=1/b.csv", "id,x\n2,2\n");
        write("lake/sink/day=1/uncommitted.csv", "id,x\n3,3\n");
        write("lake/sink/_spark_metadata/9.compact", "v1\n{\"path\": \"s3a://old/day=1/a.csv\", \"action\": \"add\"}");
        write("lake/sink/_spark_metadata/10", "v1\n{\"path\": \"s3a://old/day=1/b.csv\", \"action\": \"add\"}");
        for (String location : List.of("lake", "lake/sink", "lake/sink/day=1")) {
            assertThat(keys(scoreByX("{location: " + location + ", key: id}", "", "")))
                    .containsExactly("2", "1");
        }
    }

    @Test
    void aPartitionValueWithAnExponentIsNotTakenForARoundedKey() {
        write("data/amount=1.5E+3/a.csv", "x\n1\n");
        source("s", "{location: data, types: {amount: double}}");
        try (Table table = engine.sources().openWhole(engine.sources().resolve("s"))) {
            assertThat(table.rows().select("amount").first().getDouble(0)).isEqualTo(1500);
        }
    }
}
