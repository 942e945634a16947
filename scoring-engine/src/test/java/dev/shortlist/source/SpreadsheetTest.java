package dev.shortlist.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shortlist.engine.EngineTest;
import dev.shortlist.model.Pmml;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.registry.RankOverrides;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;

class SpreadsheetTest extends EngineTest {
    private static final String SOURCE = "{location: data.xlsx, key: id}";

    private byte[] workbook(Consumer<Workbook> content) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (Workbook book = new Workbook(out, "Test", null)) {
            content.accept(book);
        }
        write("data.xlsx", out.toByteArray());
        return out.toByteArray();
    }

    private static void customers(Workbook book) {
        Worksheet sheet = book.newWorksheet("Customers");
        sheet.value(0, 0, "Customers, March");
        List<String> header = List.of("ID", "x", "joined", "note");
        IntStream.range(0, header.size()).forEach(column -> sheet.value(2, column, header.get(column)));
        sheet.value(3, 0, 7);
        sheet.style(3, 0).format("00000").set();
        sheet.value(3, 1, 1.234);
        sheet.style(3, 1).format("[$$-409]#,##0.0 \"a day\"").set();
        sheet.value(3, 2, LocalDate.of(2024, 2, 1));
        sheet.style(3, 2).format("dd/mm/yy").set();
        sheet.value(3, 3, "1,5");
        sheet.value(5, 0, 123456789012L);
        sheet.value(5, 1, 0.25);
        sheet.value(5, 3, "a_x000D_\nb");
        sheet.style(5, 1).format("0%").set();
        sheet.value(6, 0, "Total");
        sheet.value(6, 1, 1.484);
        book.newWorksheet("Empty");
    }

    private static final List<List<Object>> CUSTOMERS = List.of(
            List.of("00007", 1.234, 1L, "2024-02-01", "1,5"), Arrays.asList("123456789012", 0.25, 2L, null, "a\nb"));

    @Test
    void aSheetGivesItsValuesWhateverTheirFormat() throws IOException {
        workbook(SpreadsheetTest::customers);

        assertThat(rows(scoreByX(SOURCE, "keep: [joined, note]", ""))).isEqualTo(CUSTOMERS);
    }

    @Test
    void ofSeveralSheetsOneMustBeNamed() throws IOException {
        workbook(book -> {
            book.newWorksheet("Notes").value(0, 0, "Read me");
            customers(book);
        });

        assertThatThrownBy(() -> scoreByX(SOURCE, "", "")).hasMessageContainingAll("Notes", "Customers", "--sheet");
        assertThat(keys(scoreByX("{location: data.xlsx, key: id, sheet: customers}", "", "")))
                .hasSize(2);
    }

    @Test
    void aRoundedKeyAFormulaWithNoResultAndABrokenFileAreRefused() throws IOException {
        workbook(book -> {
            Worksheet sheet = book.newWorksheet("One");
            sheet.value(0, 0, "id");
            sheet.value(0, 1, "x");
            sheet.value(1, 0, 1234567890123456789L);
            sheet.value(1, 1, 1);
        });
        assertThat(scoreByX(SOURCE, "", "").failure().message()).contains("spreadsheet has rounded");
        workbook(book -> book.newWorksheet("One").formula(1, 1, "1+1"));
        assertThatThrownBy(() -> scoreByX(SOURCE, "", "")).hasMessageContainingAll("B2", "no saved result");
        write("data.xlsx", "id,x\n1,1\n");
        assertThatThrownBy(() -> scoreByX(SOURCE, "", "")).hasMessageContaining("not a whole .xlsx file");
    }

    @Test
    void aStoredSheetIsReadAgainOnlyAsItWasWritten() throws IOException {
        Uploads uploads = engine.sources().uploads();
        Function<String, SourceDefinition> settings =
                text -> yaml(text, fields -> SourceDefinition.readUpload(fields, Uploads.newFile()));
        SourceDefinition first = settings.apply("{}");
        uploads.store(first, new ByteArrayInputStream(workbook(SpreadsheetTest::customers)), "s", "ann");
        SourceDefinition keyed = settings.apply("{key: id}");
        uploads.copy(first, keyed, "s", "admin");

        assertThat(engine.folder().read(keyed.upload()))
                .isEqualTo(engine.folder().read(first.upload()));
        assertThat(uploads.isFrom(keyed, "ann")).isTrue();
        for (String other :
                List.of("{encoding: windows-1252}", "{decimal: comma}", "{separator: ';'}", "{sheet: Empty}")) {
            assertThatThrownBy(() -> uploads.copy(keyed, settings.apply(other), "s", "admin"))
                    .as(other)
                    .hasMessageContaining("replace the file");
        }
    }

    @Test
    void anUploadIsStoredAsPlainCsvWhetherItCameAsASheetOrGzipped() throws IOException {
        SourceDefinition upload = yaml("{key: id}", fields -> SourceDefinition.readUpload(fields, Uploads.newFile()));
        engine.sources()
                .uploads()
                .store(upload, new ByteArrayInputStream(workbook(SpreadsheetTest::customers)), "s", "admin");
        engine.sources().definitions().put("s", upload, "admin");
        segment("s", "{source: s, keep: [joined, note]}");
        engine.models().adding("m", RankOverrides.NONE).add(ModelFile.of(Pmml.sumOf("x")));
        assertThat(rows(run(""))).isEqualTo(CUSTOMERS);

        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write("id,x\n1,2\n".getBytes(UTF_8));
        }
        engine.sources().uploads().write(upload, new ByteArrayInputStream(packed.toByteArray()));
        assertThat(engine.folder().read(upload.upload())).asString(UTF_8).isEqualTo("id,x\n1,2\n");
        assertThatThrownBy(() ->
                        engine.sources().uploads().write(upload, new ByteArrayInputStream(packed.toByteArray(), 0, 15)))
                .hasMessageContaining("not a whole gzip file");
    }

    /** A workbook as a small library writes one: prefixed names, no cell addresses, and indented XML. */
    private void handWritten(String workbookProperties, String rows) throws IOException {
        String namespace = " xmlns:x='http://schemas.openxmlformats.org/spreadsheetml/2006/main'>";
        Map<String, String> parts = Map.of(
                "xl/workbook.xml",
                        "<x:workbook xmlns:r='r'" + namespace + workbookProperties
                                + "<x:sheets><x:sheet name='One' r:id='a'/></x:sheets></x:workbook>",
                "xl/_rels/workbook.xml.rels",
                        "<Relationships><Relationship Id='a' Type='/worksheet' Target='/xl/worksheets/s.xml'/>"
                                + "<Relationship Id='b' Type='/sharedStrings' Target='text.xml'/><Relationship Id='c' Type='/styles' Target='styles.xml'/></Relationships>",
                "xl/styles.xml", "<styleSheet><cellXfs><xf/><xf numFmtId='14'/></cellXfs></styleSheet>",
                "xl/text.xml",
                        "<sst>\n <si>\n  <r><t>i</t></r>\n  <r><t>d</t></r>\n  <rPh><t>eye dee</t></rPh>\n </si>\n <si><t>x</t></si><si><t>note</t></si></sst>",
                "xl/worksheets/s.xml",
                        "<x:worksheet" + namespace + "<x:sheetData><x:row>"
                                + "<x:c t='s'><x:v>\n0\n</x:v></x:c><x:c t='s'><x:v>1</x:v></x:c><x:c t='s'><x:v>2</x:v></x:c></x:row>"
                                + rows.replaceAll("<(/?)", "<$1x:") + "</x:sheetData></x:worksheet>");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(directory.resolve("data.xlsx")))) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(part.getValue().getBytes(UTF_8));
            }
        }
    }

    @Test
    void workbooksOfOtherWritersGiveTheSameValues() throws IOException {
        handWritten("<x:workbookPr date1904='true'/><x:calcPr fullCalcOnLoad='1'/>", """
        <row><c><v> 1 </v></c><c><f>2*2</f><v>4</v></c><c s='1'><v>1</v></c></row>
        <row><c><v>2</v></c><c><v>3</v></c><c t='d'><v>2026-07-21T00:00:00</v></c></row>
        <row><c><v>3</v></c><c><v>2</v></c><c t='inlineStr'> <is> <r> <t>a</t> </r> <r> <t>b</t> </r> </is> </c></row>
        <row><c><v>4</v></c><c><v>1</v></c><c t='b'><v>1</v></c></row>""");
        assertThat(rows(scoreByX(SOURCE, "keep: [note]", "")))
                .containsExactly(
                        List.of("1", 4.0, 1L, "1904-01-02"),
                        List.of("2", 3.0, 2L, "2026-07-21"),
                        List.of("3", 2.0, 3L, "ab"),
                        List.of("4", 1.0, 4L, "true"));
    }

    @Test
    void aFormulasZeroIsItsResultUnlessTheWorkbookAsksToBeCalculated() throws IOException {
        String row = "<row><c><v>1</v></c><c><f>1-1</f><v>0</v></c><c t='str'><f>T(1)</f><v></v></c></row>";
        handWritten("", row);
        assertThat(rows(scoreByX(SOURCE, "", ""))).containsExactly(List.of("1", 0.0, 1L));
        handWritten("<x:calcPr fullCalcOnLoad='1'/>", row);
        assertThatThrownBy(() -> scoreByX(SOURCE, "", "")).hasMessageContainingAll("B2", "recalculate");
    }
}
