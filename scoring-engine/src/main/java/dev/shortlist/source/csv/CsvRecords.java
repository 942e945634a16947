package dev.shortlist.source.csv;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import com.univocity.parsers.csv.UnescapedQuoteHandling;
import dev.shortlist.Message;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.Spreadsheet;
import dev.shortlist.storage.Folder;
import java.io.EOFException;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.function.LongSupplier;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.SequenceReader;
import org.jspecify.annotations.Nullable;

/** The records of a CSV file by RFC 4180, without the blank ones. An empty cell is null. */
final class CsvRecords implements AutoCloseable {
    static final int MAX_CELL_CHARS = 1 << 20;
    private static final int MAX_COLUMNS = 20_000;

    /** A sentinel line appended to the file. An unclosed quote swallows every later row and this line too, which is how it is detected. */
    private static final String END = "\uffff";

    private final Folder file;
    private final SourceDefinition source;
    private final CsvParser parser;
    private final LongSupplier linesBefore;
    private long line;
    private long lastLine;

    CsvRecords(Folder file, SourceDefinition source, char separator) {
        this(file, source, separator, CsvRange.WHOLE, () -> 0);
    }

    /** @param linesBefore counts the lines of the file before the byte range to read; called only to build a message */
    CsvRecords(Folder file, SourceDefinition source, char separator, CsvRange range, LongSupplier linesBefore) {
        this.linesBefore = linesBefore;
        this.file = file;
        this.source = source;
        CsvParserSettings settings = new CsvParserSettings();
        settings.getFormat().setDelimiter(separator);
        settings.setCommentProcessingEnabled(false);
        settings.setReadInputOnSeparateThread(false);
        settings.setInputBufferSize(1 << 16);
        settings.setMaxCharsPerColumn(MAX_CELL_CHARS);
        settings.setMaxColumns(MAX_COLUMNS);
        settings.setUnescapedQuoteHandling(UnescapedQuoteHandling.RAISE_ERROR);
        settings.setErrorContentLength(0);
        settings.setSkipEmptyLines(false);
        settings.setNormalizeLineEndingsWithinQuotes(false);
        settings.getFormat().setLineSeparator("\n");
        parser = new CsvParser(settings);
        try {
            parser.beginParsing(
                    new SequenceReader(new LineFeeds(open(file, source, range)), new StringReader("\n" + END + "\n")));
        } catch (RuntimeException e) {
            throw explain(e);
        }
    }

    static boolean isPacked(Folder file) {
        return Spreadsheet.isOne(file) || file.name().toLowerCase(Locale.ROOT).endsWith(".gz");
    }

    static Reader open(Folder file, SourceDefinition source, CsvRange range) {
        return file.io("", () -> {
            if (Spreadsheet.isOne(file)) {
                return new InputStreamReader(
                        new Spreadsheet("The file " + file.name(), source).asCsv(file.open("")), UTF_8);
            }
            Charset charset =
                    range.start() == 0 ? charsetOf(file, source) : source.csv().charset();
            return new InputStreamReader(unpacked(file, range), charset.newDecoder());
        });
    }

    /** UTF-16 if the file starts with that byte-order mark, and otherwise the source's encoding. */
    static Charset charsetOf(Folder file, SourceDefinition source) {
        return file.io("", () -> {
            try (BOMInputStream in = BOMInputStream.builder()
                    .setInputStream(unpacked(file, CsvRange.WHOLE))
                    .setByteOrderMarks(ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                    .get()) {
                return source.csv().charset().equals(UTF_8) && in.hasBOM()
                        ? UTF_16
                        : source.csv().charset();
            }
        });
    }

    private static InputStream unpacked(Folder file, CsvRange range) throws IOException {
        InputStream in = range.open(file);
        try {
            return isPacked(file) ? new GZIPInputStream(in, 1 << 16) : in;
        } catch (IOException e) {
            in.close();
            throw e;
        }
    }

    /** The next record, or null at the end. */
    @Nullable
    String @Nullable [] next() {
        while (true) {
            line = lastLine + 1;
            @Nullable String[] cells;
            try {
                cells = parser.parseNext();
            } catch (RuntimeException e) {
                throw explain(e);
            }
            if (cells == null) {
                throw invalid("has a quote that is never closed. Close it, and write a quote inside a cell"
                        + " as two quotes");
            }
            lastLine = line + lineBreaksIn(cells);
            if (cells.length == 1 && END.equals(cells[0])) {
                return null;
            }
            for (String cell : cells) {
                if (cell != null) {
                    if (String.valueOf(cells[cells.length - 1]).endsWith(END + "\n")) {
                        throw invalid("has a quote on line " + inFile(line)
                                + " that is never closed. Close it, and write a quote inside a cell as two quotes");
                    }
                    return unwrapped(cells);
                }
            }
        }
    }

    /** An export writes ="00123" so that a spreadsheet keeps the zeros. The value is 00123. */
    private static @Nullable String[] unwrapped(@Nullable String[] cells) {
        for (int i = 0; i < cells.length; i++) {
            String cell = cells[i];
            if (cell != null && cell.startsWith("=\"") && cell.indexOf('"', 2) == cell.length() - 1) {
                cells[i] = Strings.emptyToNull(cell.substring(2, cell.length() - 1));
            }
        }
        return cells;
    }

    /** Converts a line number within this reader's byte range to a line number in the whole file. */
    long inFile(long number) {
        return linesBefore.getAsLong() + number;
    }

    /** The line on which the last record started, counted from the start of this reader's byte range. */
    long line() {
        return line;
    }

    /** The line on which the last record ended, counted from the start of this reader's byte range. */
    long lastLine() {
        return lastLine;
    }

    /** Counts the line breaks inside quoted cells, which the parser's own line count leaves out. */
    private static int lineBreaksIn(@Nullable String[] cells) {
        int breaks = 0;
        for (String cell : cells) {
            breaks += cell != null && cell.indexOf('\n') >= 0
                    ? CharMatcher.is('\n').countIn(cell)
                    : 0;
        }
        return breaks;
    }

    private ShortlistException explain(RuntimeException failure) {
        if (Throwables.getCausalChain(failure).stream()
                .anyMatch(cause -> cause instanceof ShortlistException explained
                        && explained.code() != ShortlistException.Code.FAILED)) {
            return ShortlistException.from(failure);
        }
        Throwable root = Throwables.getRootCause(failure);
        if (root instanceof CharacterCodingException) {
            return invalid(
                    Message.of("is not " + source.csv().charset() + " text. Save it as UTF-8, or name its encoding: ")
                            .then(Remedy.sourceSetting("encoding"))
                            .then(", as in windows-1252 or UTF-16"));
        }
        if (root instanceof ZipException || root instanceof EOFException) {
            return invalid("is not a whole gzip file. Copy it again");
        }
        if (root instanceof IndexOutOfBoundsException) {
            return invalid(
                    "is past a limit on line " + inFile(line) + ": " + MAX_CELL_CHARS + " characters in a cell, or "
                            + MAX_COLUMNS + " cells in a row. Look there for a quote that is never closed");
        }
        if (root instanceof TextParsingException) {
            return invalid("has a stray or unclosed quote in the row that starts on line " + inFile(line)
                    + ". Write a quote inside a cell as two quotes");
        }
        return ShortlistException.from(failure);
    }

    private ShortlistException invalid(String complaint) {
        return invalid(Message.of(complaint));
    }

    private ShortlistException invalid(Message complaint) {
        return ShortlistException.invalid(Message.of("The file " + (source.upload() == null ? file.name() + " " : ""))
                .then(complaint)
                .then("."));
    }

    @Override
    public void close() {
        parser.stopParsing();
    }

    /** Ends every line with a line feed, since the parser takes one kind of line end and files mix them. */
    private static final class LineFeeds extends FilterReader {
        private boolean afterReturn;

        LineFeeds(Reader in) {
            super(in);
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            int count = in.read(buffer, offset, length);
            int kept = offset;
            // Most text has no carriage return, and stays where it is.
            while (!afterReturn && kept < offset + count && buffer[kept] != '\r') {
                kept++;
            }
            for (int i = kept; i < offset + count; i++) {
                char next = buffer[i];
                if (next != '\n' || !afterReturn) {
                    buffer[kept++] = next == '\r' ? '\n' : next;
                }
                afterReturn = next == '\r';
            }
            return count <= 0 ? count : kept > offset ? kept - offset : read(buffer, offset, length);
        }
    }
}
