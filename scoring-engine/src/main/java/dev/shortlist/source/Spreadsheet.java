package dev.shortlist.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.source.xlsx.Cell;
import dev.shortlist.source.xlsx.XlsxFile;
import dev.shortlist.storage.Folder;
import dev.shortlist.text.TextFormat;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * One sheet of an .xlsx file as CSV in UTF-8, with a line for each row, so that it is read like any other file.
 *
 * @param title how error messages refer to the file, such as "The file customers.xlsx"
 */
public record Spreadsheet(String title, SourceDefinition source) {
    /** The size limit of an .xlsx file, needed because the whole file and its shared strings are held in memory. */
    static final int MAX_BYTES = 200 << 20;

    private static final long MAX_SHEET_BYTES = 2L << 30;
    private static final int SAMPLE_ROWS = CsvSettings.LAST_HEADER_ROW;
    private static final Pattern COMMA_FRACTION = Pattern.compile("\\d,\\d");

    public static boolean isOne(Folder file) {
        return file.name().toLowerCase(Locale.ROOT).matches(".*[.]xls[xm]");
    }

    /** Converts the sheet to CSV, and closes {@code file}. */
    public InputStream asCsv(InputStream file) throws IOException {
        byte[] bytes;
        try (file) {
            bytes = file.readNBytes(MAX_BYTES + 1);
        }
        if (bytes.length > MAX_BYTES) {
            throw tooLarge();
        }
        try {
            ZipFile zip = ZipFile.builder().setByteArray(bytes).get();
            requireModestSize(zip);
            XlsxFile book = new XlsxFile(zip);
            return lines(zip, book.rowsOf(sheetOf(book)), book.dayZero());
        } catch (ShortlistException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw broken(e);
        }
    }

    private void requireModestSize(ZipFile zip) {
        Map<Boolean, Long> bytes = Collections.list(zip.getEntries()).stream()
                .filter(entry -> entry.getName().endsWith(".xml"))
                .collect(Collectors.partitioningBy(
                        entry -> entry.getName().contains("worksheets/"),
                        Collectors.summingLong(ZipArchiveEntry::getSize)));
        if (requireNonNull(bytes.get(false)) > MAX_BYTES || requireNonNull(bytes.get(true)) > MAX_SHEET_BYTES) {
            throw tooLarge();
        }
    }

    private ShortlistException tooLarge() {
        return ShortlistException.tooLarge(title + " exceeds a size limit for spreadsheets: " + (MAX_BYTES >> 20)
                + " MiB for the file, the same for its unpacked text, and " + (MAX_SHEET_BYTES >> 30)
                + " GiB for its unpacked sheets. Save it as CSV.");
    }

    private XlsxFile.Sheet sheetOf(XlsxFile book) {
        String stated = source.csv().sheet();
        List<XlsxFile.Sheet> all = book.sheets();
        List<XlsxFile.Sheet> meant = all.stream()
                .filter(sheet -> stated != null
                        ? sheet.name().strip().equalsIgnoreCase(stated.strip())
                        : sheet.visible() && Iterators.any(book.rowsOf(sheet), row -> row.width() > 0))
                .toList();
        if (meant.size() == 1 || (stated == null && meant.isEmpty())) {
            return meant.isEmpty() ? all.get(0) : meant.get(0);
        }
        throw ShortlistException.invalid(Message.of(
                title
                        + (stated == null
                                ? " has several sheets: "
                                : " has no sheet " + Names.quote(stated) + ", only: ")
                        + Names.list(all.stream().map(XlsxFile.Sheet::name).toList()) + ". Say which to read: ",
                Remedy.sourceSetting("sheet")));
    }

    private InputStream lines(ZipFile zip, Iterator<XlsxFile.Row> rows, LocalDate dayZero) {
        List<XlsxFile.Row> sample = Lists.newArrayList(Iterators.limit(rows, SAMPLE_ROWS));
        int width = sample.stream().mapToInt(XlsxFile.Row::width).max().orElse(0);
        SheetCells cells = new SheetCells(
                source.values().textFormat(TextFormat.CSV).decimal(),
                sample.stream()
                        .flatMap(row -> row.cells().stream())
                        .anyMatch(cell -> cell.kind() == Cell.Kind.TEXT
                                && COMMA_FRACTION.matcher(cell.value()).find()),
                dayZero);
        String separator = requireNonNullElse(source.csv().separator(), ",");
        Iterator<XlsxFile.Row> all = Iterators.concat(sample.iterator(), rows);
        return new SequenceInputStream(Iterators.asEnumeration(new AbstractIterator<InputStream>() {
            private int last;

            @Override
            protected @Nullable InputStream computeNext() {
                try {
                    return all.hasNext() ? lineOf(all.next()) : endOfData();
                } catch (ShortlistException e) {
                    throw e;
                } catch (RuntimeException e) {
                    throw broken(e);
                }
            }

            private InputStream lineOf(XlsxFile.Row row) {
                String[] quoted = new String[Math.max(width, row.width())];
                Arrays.fill(quoted, "");
                row.cells()
                        .forEach(cell ->
                                quoted[cell.column()] = '"' + cells.text(cell).replace("\"", "\"\"") + '"');
                String line = "\n".repeat(Math.max(0, row.number() - last - 1)) + String.join(separator, quoted) + "\n";
                last = row.number();
                return new ByteArrayInputStream(line.getBytes(UTF_8));
            }
        })) {
            /** Closes the workbook without reading the remaining rows. */
            @Override
            public void close() throws IOException {
                zip.close();
            }
        };
    }

    private ShortlistException broken(Exception cause) {
        return ShortlistException.invalid(
                title + " is not a whole .xlsx file, or has a password. Save it again as .xlsx without a"
                        + " password, or as CSV.",
                cause);
    }
}
