package dev.shortlist.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.google.common.base.CharMatcher;
import dev.shortlist.rows.Field;
import dev.shortlist.rows.RowSource;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes rows as RFC 4180 text in UTF-8, a row at a time. */
public final class Csv {
    /** A number or a phone number: a spreadsheet may do sums on it, and can call nothing. */
    private static final Pattern HARMLESS = Pattern.compile("[+-][\\d ().,/-]*+([eE][+-]?\\d+)?");

    private static final CharMatcher NEEDS_QUOTES =
            CharMatcher.anyOf(",\"\r\n;\t").precomputed();
    private static final int FLUSH_CHARS = 1 << 16;

    private Csv() {}

    public static void write(RowSource rows, OutputStream out) throws IOException {
        StringBuilder text = new StringBuilder();
        append(text, rows.fields().stream().map(Field::name).toArray());
        try {
            rows.forEach(row -> {
                append(text, row);
                if (text.length() > FLUSH_CHARS) {
                    flush(text, out);
                }
            });
            flush(text, out);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private static void flush(StringBuilder text, OutputStream out) {
        try {
            out.write(text.toString().getBytes(UTF_8));
            text.setLength(0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void append(StringBuilder line, @Nullable Object[] row) {
        for (int i = 0; i < row.length; i++) {
            Object value = row[i];
            if (value instanceof String text) {
                appendText(line, text);
            } else if (value instanceof Long whole) {
                line.append(whole.longValue());
            } else if (value instanceof Double number) {
                line.append(NumberOutput.toString(number, true));
            } else if (value != null) {
                line.append(value instanceof BigDecimal decimal ? decimal.toPlainString() : value);
            }
            line.append(i == row.length - 1 ? '\n' : ',');
        }
    }

    private static void appendText(StringBuilder line, String text) {
        String start = text.stripLeading();
        boolean formula = !start.isEmpty()
                && ("=+-@".indexOf(start.charAt(0)) >= 0 || text.charAt(0) == '\t' || text.charAt(0) == '\r')
                && !HARMLESS.matcher(text).matches();
        String cell = formula ? "'" + text : text;
        if (NEEDS_QUOTES.matchesAnyOf(cell) || start.length() < text.length()) {
            line.append('"').append(cell.replace("\"", "\"\"")).append('"');
        } else {
            line.append(cell);
        }
    }
}
