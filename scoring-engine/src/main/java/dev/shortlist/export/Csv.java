package dev.shortlist.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.google.common.base.CharMatcher;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.RowSource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes rows as RFC 4180 text in UTF-8, a row at a time. */
public final class Csv {
    /** A number or a phone number: a spreadsheet may do sums on it, and can call nothing. */
    private static final Pattern HARMLESS = Pattern.compile("[+-][\\d ().,/-]*+([eE][+-]?\\d+)?");

    private static final Pattern EMAIL = Pattern.compile("[^@]++@[^@.]++\\.[^@]++");

    /** Without one of these, a formula can call no function and no program. */
    private static final CharMatcher CALLS = CharMatcher.anyOf("()[]{}|!").or(CharMatcher.whitespace());

    private static final CharMatcher NEEDS_QUOTES =
            CharMatcher.anyOf(",\"\r\n;\t").precomputed();
    private static final int FLUSH_CHARS = 1 << 16;

    private static final int PARTS_AT_ONCE = Math.min(4, Runtime.getRuntime().availableProcessors() + 1);

    private Csv() {}

    /** The first column is the key. Returns how many cells got a leading apostrophe, lest a spreadsheet run them. */
    public static long write(RowSource rows, OutputStream out) throws IOException {
        long guarded = writeHeader(rows, out);
        for (int part = 0; part < rows.parts(); part++) {
            guarded += writePart(rows, part, out);
        }
        return guarded;
    }

    /** As {@link #write}, but it renders a few parts at once, and so holds those in memory. */
    public static long writeInParallel(RowSource rows, OutputStream out) throws IOException {
        long guarded = writeHeader(rows, out);
        Deque<CompletableFuture<Rendered>> underWay = new ArrayDeque<>();
        for (int next = 0; next < rows.parts() || !underWay.isEmpty(); ) {
            if (next < rows.parts() && underWay.size() < PARTS_AT_ONCE) {
                int part = next++;
                underWay.add(CompletableFuture.supplyAsync(() -> render(rows, part)));
            } else {
                Rendered rendered = underWay.remove().join();
                rendered.bytes.writeTo(out);
                guarded += rendered.guarded;
            }
        }
        return guarded;
    }

    private record Rendered(ByteArrayOutputStream bytes, long guarded) {}

    private static Rendered render(RowSource rows, int part) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            return new Rendered(bytes, writePart(rows, part, bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static long writeHeader(RowSource rows, OutputStream out) throws IOException {
        StringBuilder text = new StringBuilder();
        int guarded = append(text, rows.fields().stream().map(Field::name).toArray());
        out.write(text.toString().getBytes(UTF_8));
        return guarded;
    }

    private static long writePart(RowSource rows, int part, OutputStream out) throws IOException {
        long[] guarded = {0};
        StringBuilder text = new StringBuilder();
        try {
            rows.read(part, row -> {
                guarded[0] += append(text, row);
                if (text.length() > FLUSH_CHARS) {
                    flush(text, out);
                }
            });
            flush(text, out);
            return guarded[0];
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

    private static int append(StringBuilder line, @Nullable Object[] row) {
        int guarded = 0;
        for (int i = 0; i < row.length; i++) {
            Object value = row[i];
            if (value instanceof String text) {
                boolean guard = looksLikeFormula(text) && !isSafeIdentifier(text, i);
                guarded += guard ? 1 : 0;
                appendText(line, guard ? "'" + text : text);
            } else if (value instanceof Long whole) {
                line.append(whole.longValue());
            } else if (value instanceof Double number) {
                line.append(NumberOutput.toString(number, true));
            } else if (value != null) {
                line.append(value instanceof BigDecimal decimal ? decimal.toPlainString() : value);
            }
            line.append(i == row.length - 1 ? '\n' : ',');
        }
        return guarded;
    }

    private static boolean looksLikeFormula(String text) {
        String start = text.stripLeading();
        return !start.isEmpty()
                && ("=+-@".indexOf(start.charAt(0)) >= 0 || text.charAt(0) == '\t' || text.charAt(0) == '\r')
                && !HARMLESS.matcher(text).matches();
    }

    /** A sending tool must be able to match a key or an e-mail address, so those stay as they are where they can do no harm. */
    private static boolean isSafeIdentifier(String text, int column) {
        return text.charAt(0) != '='
                && CALLS.matchesNoneOf(text)
                && (column == 0 || EMAIL.matcher(text).matches());
    }

    private static void appendText(StringBuilder line, String cell) {
        if (NEEDS_QUOTES.matchesAnyOf(cell) || cell.stripLeading().length() < cell.length()) {
            line.append('"').append(cell.replace("\"", "\"\"")).append('"');
        } else {
            line.append(cell);
        }
    }
}
