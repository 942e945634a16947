package dev.shortlist.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.storage.Folder;
import dev.shortlist.text.TextFormat;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** One sheet of an .xlsx file as CSV in UTF-8, with a line for each row, so that it is read like any other file. */
public final class Spreadsheet {
    /** The whole file and its shared text are held in memory. */
    static final int MAX_BYTES = 200 << 20;

    private static final long MAX_SHEET_BYTES = 2L << 30;
    private static final int SAMPLE_ROWS = CsvSettings.LAST_HEADER_ROW;
    private static final Pattern COMMA_FRACTION = Pattern.compile(".*\\d,\\d.*");

    private final String title;
    private final SourceDefinition source;

    /** @param title to start a message */
    public Spreadsheet(String title, SourceDefinition source) {
        this.title = title;
        this.source = source;
    }

    public static boolean isOne(Folder file) {
        return file.name().toLowerCase(Locale.ROOT).matches(".*[.]xls[xm]");
    }

    /** Closes the stream that it is given. */
    public InputStream asCsv(InputStream file) throws IOException {
        byte[] bytes;
        try (file) {
            bytes = file.readNBytes(MAX_BYTES + 1);
        }
        try {
            requireModestSize(bytes);
            ReadableWorkbook book =
                    new ReadableWorkbook(new ByteArrayInputStream(bytes), new ReadingOptions(true, true));
            return lines(book, sheetOf(book).openStream().iterator());
        } catch (ShortlistException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw broken(e);
        }
    }

    private void requireModestSize(byte[] bytes) throws IOException {
        long inMemory = 0;
        long inSheets = 0;
        if (bytes.length <= MAX_BYTES) {
            try (ZipFile zip = ZipFile.builder().setByteArray(bytes).get()) {
                for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
                    boolean sheet = entry.getName().contains("worksheets/");
                    inSheets += sheet ? entry.getSize() : 0;
                    inMemory += !sheet && entry.getName().endsWith(".xml") ? entry.getSize() : 0;
                }
            }
        }
        if (bytes.length > MAX_BYTES || inMemory > MAX_BYTES || inSheets > MAX_SHEET_BYTES) {
            throw ShortlistException.tooLarge(title + " is past the limits for a spreadsheet: " + (MAX_BYTES >> 20)
                    + " MiB, as much text, and " + (MAX_SHEET_BYTES >> 30) + " GiB unpacked. Save it as CSV.");
        }
    }

    private Sheet sheetOf(ReadableWorkbook book) {
        String stated = source.csv().sheet();
        List<Sheet> all = book.getSheets().toList();
        List<Sheet> meant = all.stream()
                .filter(sheet -> stated != null
                        ? sheet.getName().strip().equalsIgnoreCase(stated.strip())
                        : sheet.getVisibility() == SheetVisibility.VISIBLE && hasCells(sheet))
                .toList();
        if (meant.size() == 1 || (stated == null && meant.isEmpty())) {
            return meant.isEmpty() ? all.get(0) : meant.get(0);
        }
        throw ShortlistException.invalid(Message.of(title
                        + (stated == null
                                ? " has several sheets: "
                                : " has no sheet " + Names.quote(stated) + ", only: ")
                        + Names.list(all.stream().map(Sheet::getName).toList()) + ". Say which to read: ")
                .then(Remedy.sourceSetting("sheet"))
                .then("."));
    }

    private static boolean hasCells(Sheet sheet) {
        try (Stream<Row> rows = sheet.openStream()) {
            return rows.anyMatch(row -> widthOf(row) > 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private InputStream lines(ReadableWorkbook book, Iterator<Row> rows) {
        List<Row> sample = Lists.newArrayList(Iterators.limit(rows, SAMPLE_ROWS));
        int width = sample.stream().mapToInt(Spreadsheet::widthOf).max().orElse(0);
        SheetCells cells = new SheetCells(
                source.values().textFormat(TextFormat.CSV).decimal(),
                sample.stream()
                        .flatMap(Row::stream)
                        .anyMatch(cell -> cell != null
                                && cell.getValue() instanceof String text
                                && COMMA_FRACTION.matcher(text).matches()));
        String separator = requireNonNullElse(source.csv().separator(), ",");
        Iterator<Row> all = Iterators.concat(sample.iterator(), rows);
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

            private InputStream lineOf(Row row) {
                String line = "\n".repeat(Math.max(0, row.getRowNum() - last - 1))
                        + IntStream.range(0, Math.max(width, widthOf(row)))
                                .mapToObj(column -> row.getOptionalCell(column)
                                        .map(cells::text)
                                        .filter(text -> !text.isEmpty())
                                        .map(text -> '"' + text.replace("\"", "\"\"") + '"')
                                        .orElse(""))
                                .collect(joining(separator, "", "\n"));
                last = row.getRowNum();
                return new ByteArrayInputStream(line.getBytes(UTF_8));
            }
        })) {
            /** Without reading the rows that are left. */
            @Override
            public void close() throws IOException {
                book.close();
            }
        };
    }

    private static int widthOf(Row row) {
        return row.stream()
                .filter(cell -> cell != null && cell.getType() != org.dhatim.fastexcel.reader.CellType.EMPTY)
                .mapToInt(cell -> cell.getColumnIndex() + 1)
                .max()
                .orElse(0);
    }

    private ShortlistException broken(Exception cause) {
        return ShortlistException.invalid(
                title + " is not a whole .xlsx file, or has a password. Save it again as .xlsx with none, or as CSV.",
                cause);
    }
}
