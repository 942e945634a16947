package dev.shortlist.source.xlsx;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.AbstractIterator;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** An .xlsx file. It throws an unchecked exception where the file is not well formed. */
public final class XlsxFile {
    private static final int MAX_ROWS = 1 << 20;
    private static final int MAX_COLUMNS = 1 << 14;

    /** @param part the path of the sheet's XML file in the archive */
    public record Sheet(String name, boolean visible, String part) {}

    /** @param cells the row's non-empty cells */
    public record Row(int number, List<Cell> cells) {
        public int width() {
            return cells.stream().mapToInt(cell -> cell.column() + 1).max().orElse(0);
        }
    }

    private record Relationship(String type, String part) {}

    private final ZipFile zip;
    private final List<Sheet> sheets = new ArrayList<>();
    private final List<Cell.Format> formats = new ArrayList<>();
    private final List<String> strings = new ArrayList<>();
    private final @Nullable XmlPart unreadStrings;
    private boolean countsFrom1904;
    private boolean asksForCalculation;

    public XlsxFile(ZipFile zip) {
        this.zip = zip;
        String main = entryNamed("_rels/.rels")
                .flatMap(unused -> partOfType(relationshipsOf(""), "officeDocument"))
                .orElse("xl/workbook.xml");
        Map<String, Relationship> related = relationshipsOf(main);
        for (XmlPart xml = open(main); xml.next(); ) {
            if (xml.is("sheet")) {
                sheets.add(new Sheet(
                        xml.attribute("name"),
                        !xml.attribute("state").matches("hidden|veryHidden"),
                        requireNonNull(related.get(xml.attribute("id"))).part));
            }
            countsFrom1904 |= xml.is("workbookPr") && xml.flag("date1904");
            asksForCalculation |= xml.is("calcPr") && xml.flag("fullCalcOnLoad");
        }
        partOfType(related, "styles").map(this::open).ifPresent(this::readFormats);
        unreadStrings = partOfType(related, "sharedStrings").map(this::open).orElse(null);
    }

    public List<Sheet> sheets() {
        return sheets;
    }

    /** The day of a date's serial number 0. */
    public LocalDate dayZero() {
        return countsFrom1904 ? LocalDate.of(1904, 1, 1) : LocalDate.of(1899, 12, 30);
    }

    /** Returns an iterator that reads the sheet's rows lazily. */
    public Iterator<Row> rowsOf(Sheet sheet) {
        XmlPart xml = open(sheet.part);
        return new AbstractIterator<>() {
            private int number;

            @Override
            protected @Nullable Row computeNext() {
                while (xml.next()) {
                    if (xml.is("row")) {
                        number = xml.attribute("r").isEmpty() ? number + 1 : Integer.parseInt(xml.attribute("r"));
                        return readRow(xml, Objects.checkIndex(number, MAX_ROWS + 1));
                    }
                }
                return endOfData();
            }
        };
    }

    private Row readRow(XmlPart xml, int number) {
        List<Cell> cells = new ArrayList<>();
        for (int column = -1; xml.nextIn("row"); ) {
            if (xml.is("c")) {
                String address = xml.attribute("r");
                column = address.isEmpty()
                        ? column + 1
                        : address.chars()
                                        .takeWhile(Character::isLetter)
                                        .reduce(0, (sum, letter) -> 26 * sum + letter - 'A' + 1)
                                - 1;
                Cell cell = readCell(xml, number, Objects.checkIndex(column, MAX_COLUMNS));
                if (!cell.value().isEmpty() || cell.kind() == Cell.Kind.UNCALCULATED) {
                    cells.add(cell);
                }
            }
        }
        return new Row(number, cells);
    }

    private Cell readCell(XmlPart xml, int row, int column) {
        String type = xml.attribute("t");
        int style = requireNonNullElse(Ints.tryParse(xml.attribute("s")), 0);
        String value = null;
        boolean formula = false;
        while (xml.nextIn("c")) {
            formula |= xml.is("f");
            if (xml.is("is")) {
                value = xml.richText();
            } else if (xml.is("v")) {
                value = type.equals("str") ? xml.text() : xml.text().strip();
            }
        }
        // A library that cannot calculate saves no result; or it saves 0 or "" and asks for a calculation when the file
        // is opened.
        boolean uncalculated = formula
                && (value == null
                        || (value.isEmpty() && !type.equals("str"))
                        || (asksForCalculation && value.matches("0?")));
        String text = Strings.isNullOrEmpty(value)
                ? ""
                : switch (type) {
                    case "s" -> sharedString(Integer.parseInt(value));
                    case "b" -> Boolean.toString(value.matches("1|true"));
                    case "d" -> value.replaceFirst("T00:00(:00(\\.0+)?)?$", "");
                    default -> value;
                };
        return new Cell(
                row,
                column,
                uncalculated
                        ? Cell.Kind.UNCALCULATED
                        : type.isEmpty() || type.equals("n") ? Cell.Kind.NUMBER : Cell.Kind.TEXT,
                text,
                style < formats.size() ? formats.get(style) : Cell.Format.GENERAL);
    }

    /** Returns a shared string, parsing the string table only as far as {@code index}, so that a preview of the first rows is quick. */
    private String sharedString(int index) {
        while (strings.size() <= index && requireNonNull(unreadStrings).next()) {
            strings.add(unreadStrings.richText());
        }
        return strings.get(index);
    }

    private void readFormats(XmlPart styles) {
        Map<String, String> codes = new HashMap<>();
        while (styles.next()) {
            if (styles.is("numFmt")) {
                codes.put(styles.attribute("numFmtId"), styles.attribute("formatCode"));
            } else if (styles.is("cellXfs")) {
                while (styles.nextIn("cellXfs")) {
                    if (styles.is("xf")) {
                        String id = styles.attribute("numFmtId");
                        formats.add(
                                new Cell.Format(requireNonNullElse(Ints.tryParse(id), 0), codes.getOrDefault(id, "")));
                    }
                }
            }
        }
    }

    /** Returns the parts of the archive that a part refers to, keyed by relationship ID. */
    private Map<String, Relationship> relationshipsOf(String part) {
        String folder = FilenameUtils.getPath(part);
        Map<String, Relationship> related = new HashMap<>();
        for (XmlPart xml = open(folder + "_rels/" + FilenameUtils.getName(part) + ".rels"); xml.next(); ) {
            String target = xml.attribute("Target");
            related.put(
                    xml.attribute("Id"),
                    new Relationship(
                            xml.attribute("Type"), target.startsWith("/") ? target.substring(1) : folder + target));
        }
        return related;
    }

    private Optional<String> partOfType(Map<String, Relationship> related, String type) {
        return related.values().stream()
                .filter(each ->
                        each.type.endsWith("/" + type) && entryNamed(each.part).isPresent())
                .map(Relationship::part)
                .findFirst();
    }

    private Optional<ZipArchiveEntry> entryNamed(String part) {
        return Collections.list(zip.getEntries()).stream()
                .filter(entry -> entry.getName().equalsIgnoreCase(part))
                .findFirst();
    }

    private XmlPart open(String part) {
        try {
            return new XmlPart(zip.getInputStream(entryNamed(part).orElseThrow()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
