package dev.shortlist.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.RowSource;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A way to write rows as RFC 4180 text, a row at a time. */
public record Csv(char separator, Charset encoding) {
    public static final Csv PLAIN = new Csv(',', UTF_8);

    /** Matches a signed number or a phone number. A spreadsheet may evaluate such text as arithmetic, but the text can call no function. */
    private static final Pattern HARMLESS = Pattern.compile("[+-][\\d ().,/-]*+([eE][+-]?\\d+)?");

    private static final Pattern EMAIL = Pattern.compile("[^@]++@[^@.]++\\.[^@]++");

    /** The characters that a spreadsheet formula needs in order to call a function or a program. */
    private static final CharMatcher CALLS = CharMatcher.anyOf("()[]{}|!").or(CharMatcher.whitespace());

    /** A bit for each character that puts a cell in quotes, whatever the separator is. */
    private static final long QUOTED =
            ",\"\r\n;\t".chars().mapToLong(character -> 1L << character).sum();

    /** Bounds the memory of the lists that are being rendered in parallel. */
    private static final Semaphore LISTS_AT_ONCE = new Semaphore(3, true);

    private static final int FLUSH_CHARS = 1 << 16;
    private static final int PARTS_AT_ONCE = Math.min(4, Runtime.getRuntime().availableProcessors() + 1);

    /** Writes the rows, and returns how many cells got a leading apostrophe to prevent formula injection. */
    public long write(RowSource rows, OutputStream out) throws IOException {
        Writer text = new OutputStreamWriter(out, encoding);
        Lines lines = new Lines(this, rows, chunk -> {
            try {
                text.write(chunk);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        try {
            lines.addHeader();
            IntStream.range(0, rows.parts()).forEach(lines::addPart);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        text.flush();
        return lines.guarded;
    }

    /** As {@link #write}, but it renders a few parts at once, and so holds those in memory. */
    public long writeInParallel(RowSource rows, OutputStream out) throws IOException {
        LISTS_AT_ONCE.acquireUninterruptibly();
        try {
            return writeParts(rows, out);
        } finally {
            LISTS_AT_ONCE.release();
        }
    }

    private long writeParts(RowSource rows, OutputStream out) throws IOException {
        Writer text = new OutputStreamWriter(out, encoding);
        long guarded = 0;
        Deque<CompletableFuture<Rendered>> underWay = new ArrayDeque<>(List.of(render(rows, Lines::addHeader)));
        for (int next = 0; next < rows.parts() || !underWay.isEmpty(); ) {
            if (next < rows.parts() && underWay.size() < PARTS_AT_ONCE) {
                int part = next++;
                underWay.add(render(rows, lines -> lines.addPart(part)));
            } else {
                Rendered rendered = underWay.remove().join();
                for (String chunk : rendered.chunks) {
                    text.write(chunk);
                }
                guarded += rendered.guarded;
            }
        }
        text.flush();
        return guarded;
    }

    private record Rendered(List<String> chunks, long guarded) {}

    private CompletableFuture<Rendered> render(RowSource rows, Consumer<Lines> content) {
        return CompletableFuture.supplyAsync(() -> {
            List<String> chunks = new ArrayList<>();
            Lines lines = new Lines(this, rows, chunks::add);
            content.accept(lines);
            return new Rendered(chunks, lines.guarded);
        });
    }

    /** Formats rows as CSV, and passes the text on in chunks. This class is not thread-safe. */
    private static final class Lines {
        private final char separator;
        private final RowSource rows;
        private final int keyColumn;
        private final int scoreColumn;
        private final Consumer<String> chunks;
        private final StringBuilder text = new StringBuilder();

        /** Detects characters that the encoding cannot represent. The encoder is null for encodings such as UTF-8, which cover all of Unicode. */
        private final @Nullable CharsetEncoder encoder;

        private long guarded;

        Lines(Csv format, RowSource rows, Consumer<String> chunks) {
            separator = format.separator;
            this.rows = rows;
            keyColumn = rows.keyColumn();
            scoreColumn = Iterables.indexOf(rows.fields(), field -> field.name().equalsIgnoreCase("score"));
            this.chunks = chunks;
            encoder = format.encoding.contains(UTF_8) ? null : format.encoding.newEncoder();
        }

        void addHeader() {
            add(rows.fields().stream().map(Field::name).toArray());
            flush();
        }

        void addPart(int part) {
            rows.read(part, this::add);
            flush();
        }

        private void flush() {
            chunks.accept(text.toString());
            text.setLength(0);
        }

        private void add(@Nullable Object[] row) {
            if (row.length == 1 && (row[0] == null || "".equals(row[0]))) {
                // Readers skip an empty line, and would then count fewer rows than the manifest.
                text.append("\"\"\n");
                return;
            }
            for (int i = 0; i < row.length; i++) {
                Object value = row[i];
                if (value instanceof String cell) {
                    if (encoder != null && !encoder.canEncode(cell)) {
                        String column = rows.fields().get(i).name();
                        throw ShortlistException.invalid(
                                Message.of("The column " + Names.quote(column) + " holds ")
                                        .thenValue(cell)
                                        .then(
                                                ", which " + encoder.charset()
                                                        + " cannot encode, so no list was written. Correct the value, or give the layout an encoding that can, such as UTF-8."));
                    }
                    addText(cell, i == keyColumn);
                } else if (value instanceof Long whole) {
                    text.append(whole.longValue());
                } else if (value != null) {
                    text.append(i == scoreColumn ? inFull(value) : textOf(value));
                }
                text.append(i == row.length - 1 ? '\n' : separator);
            }
            if (text.length() > FLUSH_CHARS) {
                flush();
            }
        }

        /** A plain loop, since a CharMatcher would make a call for each character of the list. */
        private boolean needsQuotes(String cell) {
            for (int i = 0; i < cell.length(); i++) {
                char next = cell.charAt(i);
                if (next == separator || (next < Long.SIZE && (QUOTED >>> next & 1) != 0)) {
                    return true;
                }
            }
            return false;
        }

        private void addText(String value, boolean isKey) {
            boolean guard = looksLikeFormula(value) && !isSafeIdentifier(value, isKey);
            guarded += guard ? 1 : 0;
            String cell = guard ? "'" + value : value;
            if (needsQuotes(cell) || cell.stripLeading().length() < cell.length()) {
                text.append('"').append(cell.replace("\"", "\"\"")).append('"');
            } else {
                text.append(cell);
            }
        }
    }

    /** Returns a value as a list spells it. A whole float or double is written as an integer: an id written as 1.2345678E7 would match no account. */
    public static String textOf(Object value) {
        boolean whole = (value instanceof Double || value instanceof Float)
                && Math.abs(((Number) value).doubleValue()) < 0x1p53
                && ((Number) value).doubleValue() % 1 == 0;
        return whole ? Long.toString(((Number) value).longValue()) : inFull(value);
    }

    private static String inFull(Object value) {
        return value instanceof Double number
                ? NumberOutput.toString(number, true)
                : value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
    }

    private static boolean looksLikeFormula(String text) {
        String start = text.stripLeading();
        return !start.isEmpty()
                && ("=+-@".indexOf(start.charAt(0)) >= 0 || text.charAt(0) == '\t' || text.charAt(0) == '\r')
                && !HARMLESS.matcher(text).matches();
    }

    /** Returns true for a key or e-mail address that can call no function. Such text gets no apostrophe, so that a sending tool can match it. */
    private static boolean isSafeIdentifier(String text, boolean isKey) {
        return text.charAt(0) != '='
                && CALLS.matchesNoneOf(text)
                && (isKey || EMAIL.matcher(text).matches());
    }
}
