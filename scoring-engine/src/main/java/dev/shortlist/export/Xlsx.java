package dev.shortlist.export;

import static dev.shortlist.Texts.formatted;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.RowSource;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.Deflater;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** Writes rows as a spreadsheet. Text is stored as text, so none of it is run or turned into a number. */
final class Xlsx {
    /** The most data rows that fit in a sheet under its header: 1,048,575. */
    private static final long MAX_ROWS = Worksheet.MAX_ROWS - 1L;

    private static final int MAX_CELL_CHARS = 32_767;

    /** A spreadsheet rounds numbers to 15 significant digits, so longer integers and decimals are written as text. */
    private static final int MAX_DIGITS = 15;

    private static final int FLUSH_ROWS = 1000;

    private Xlsx() {}

    static void write(ListFile file, OutputStream out) throws IOException {
        if (file.count() > MAX_ROWS) {
            throw ShortlistException.tooLarge(formatted(
                    "The list has %,d rows, and a spreadsheet holds %,d. Write it as CSV.", file.count(), MAX_ROWS));
        }
        RowSource rows = file.rows();
        List<Field> fields = rows.fields();
        Workbook book = new Workbook(out, "Shortlist", null);
        book.setCompressionLevel(Deflater.BEST_SPEED);
        Worksheet sheet = book.newWorksheet("List");
        sheet.freezePane(0, 1);
        for (int column = 0; column < fields.size(); column++) {
            sheet.width(column, 18);
            sheet.inlineString(0, column, fields.get(column).name());
        }
        AtomicInteger written = new AtomicInteger();
        try {
            rows.forEach(row -> {
                int line = written.incrementAndGet();
                for (int column = 0; column < row.length; column++) {
                    Object value = row[column];
                    if (value != null) {
                        Object cell = column == rows.keyColumn() ? value.toString() : value;
                        set(sheet, line, column, cell, fields.get(column));
                    }
                }
                if (line % FLUSH_ROWS == 0) {
                    flush(sheet);
                }
            });
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        book.finish();
    }

    private static void set(Worksheet sheet, int line, int column, Object value, Field field) {
        if (value instanceof Number number && isHeldExactly(number)) {
            sheet.value(line, column, new BigDecimal(number.toString()));
        } else if (value instanceof Boolean flag) {
            sheet.value(line, column, flag);
        } else if (value instanceof LocalDate date && date.getYear() > 1900) {
            sheet.value(line, column, date);
            sheet.style(line, column).format("yyyy-mm-dd").set();
        } else {
            String text = value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
            if (text.length() > MAX_CELL_CHARS) {
                throw ShortlistException.tooLarge(formatted(
                        "The column %s has a value of over %,d characters, which a spreadsheet cannot hold. Write the list as CSV.",
                        Names.quote(field.name()), MAX_CELL_CHARS));
            }
            sheet.inlineString(line, column, text);
        }
    }

    private static boolean isHeldExactly(Number number) {
        return number instanceof Double || number instanceof Float
                ? Double.isFinite(number.doubleValue())
                : new BigDecimal(number.toString()).stripTrailingZeros().precision() <= MAX_DIGITS;
    }

    private static void flush(Worksheet sheet) {
        try {
            sheet.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
