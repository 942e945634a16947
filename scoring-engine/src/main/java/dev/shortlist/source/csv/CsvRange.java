package dev.shortlist.source.csv;

import com.google.common.base.Ascii;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.io.ByteStreams;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.SourceFiles;
import dev.shortlist.storage.Folder;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.apache.hadoop.fs.FSDataInputStream;

/**
 * The whole records that start in some bytes of a CSV file.
 *
 * <p>A line may start a record, or go on with a quoted cell. The file is cut at byte offsets into pieces, one for each
 * task. So the text after a cut is read under both assumptions, until one meets a stray quote or outgrows the longest
 * cell, or both end a record at the same place. If none of that happens, the cut is not made, and the piece before
 * reads on. Neighbours find the same boundary, each by itself. As a check, every piece must end outside quotes, or the
 * run fails.
 */
record CsvRange(long start, long end) {
    static final CsvRange WHOLE = new CsvRange(0, Long.MAX_VALUE);

    private static final long LONGEST_CELL_BYTES = 4L * CsvRecords.MAX_CELL_CHARS;
    private static final long NONE = -1;
    private static final int BUFFER = 1 << 16;

    /** Caches the number of line ends in each task's byte range of a file. The counts are needed only for line numbers in messages. */
    private static final Cache<List<Object>, Long> LINE_ENDS =
            CacheBuilder.newBuilder().maximumSize(10_000).build();

    private enum State {
        CELL_START,
        UNQUOTED,
        QUOTED,
        AFTER_QUOTE,
        AFTER_QUOTE_AND_SPACE,
        IMPOSSIBLE,
        /** Text follows a closing quote and a space, which the parser may or may not accept. */
        DOUBTFUL;

        State after(int next, char separator) {
            boolean ends = next == separator || next == '\n' || next == '\r';
            return switch (this) {
                case CELL_START -> next == '"' ? QUOTED : ends || next <= ' ' ? CELL_START : UNQUOTED;
                case UNQUOTED -> ends ? CELL_START : UNQUOTED;
                case QUOTED -> next == '"' ? AFTER_QUOTE : QUOTED;
                case AFTER_QUOTE ->
                    next == '"' ? QUOTED : ends ? CELL_START : next <= ' ' ? AFTER_QUOTE_AND_SPACE : IMPOSSIBLE;
                case AFTER_QUOTE_AND_SPACE -> ends ? CELL_START : next <= ' ' ? this : DOUBTFUL;
                case IMPOSSIBLE, DOUBTFUL -> this;
            };
        }
    }

    /** Whether a file can be split by byte offset: it must be uncompressed, in an encoding where a quote or line feed byte is always that character. */
    static boolean canCut(Folder file, SourceDefinition source) {
        return !CsvRecords.isPacked(file)
                && CsvRecords.charsetOf(file, source).name().matches("UTF-8|US-ASCII|ISO-8859-\\d+|windows-125\\d");
    }

    /** Returns the records that start in one task's share of a file: the {@code size} bytes at offset {@code from}. */
    static CsvRange of(SourceFiles.DataFile file, long from, long size, char separator) {
        long start = from == 0 ? 0 : boundary(file, from, size, separator);
        if (start == NONE) {
            return new CsvRange(from, from);
        }
        return new CsvRange(
                start,
                LongStream.iterate(from + size, cut -> cut < file.entry().bytes(), cut -> cut + size)
                        .map(cut -> boundary(file, cut, size, separator))
                        .filter(end -> end != NONE)
                        .findFirst()
                        .orElse(Long.MAX_VALUE));
    }

    private static long boundary(SourceFiles.DataFile file, long cut, long size, char separator) {
        long distance = separator > Ascii.MAX
                ? NONE
                : file.location().io("", () -> {
                    try (InputStream in = new CsvRange(cut, cut + 2 * LONGEST_CELL_BYTES).open(file.location())) {
                        Search search = new Search(separator);
                        byte[] buffer = new byte[BUFFER];
                        for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                            for (int i = 0; i < count; i++) {
                                long found = search.take(buffer[i] & 0xff);
                                if (found != NONE) {
                                    return found;
                                }
                            }
                        }
                        return cut + search.taken == file.entry().bytes() && search.inside == State.QUOTED
                                ? search.line
                                : NONE;
                    }
                });
        return distance == NONE || distance >= size ? NONE : cut + distance;
    }

    /** Finds a record boundary by parsing from the first whole line after a byte offset under two assumptions: outside a quoted cell, and inside one. */
    private static final class Search {
        private final char separator;
        private State outside = State.CELL_START;
        private State inside = State.QUOTED;
        private long taken;
        private long line = NONE;
        private long afterCell = NONE;
        private int quoted;

        Search(char separator) {
            this.separator = separator;
        }

        /** Consumes one byte. Returns how many bytes after the search's starting offset a record is sure to begin, or {@code NONE} while that is unknown. */
        long take(int next) {
            taken++;
            if (line == NONE) {
                line = next == '\n' ? taken : NONE;
                return NONE;
            }
            outside = outside.after(next, separator);
            inside = inside.after(next, separator);
            quoted = inside == State.QUOTED ? quoted + 1 : 0;
            boolean endsRecord = next == '\n' && inside == State.CELL_START;
            afterCell = afterCell == NONE && endsRecord ? taken : afterCell;
            if (inside == State.IMPOSSIBLE || quoted > LONGEST_CELL_BYTES) {
                return line;
            }
            return outside == State.IMPOSSIBLE ? afterCell : endsRecord && outside == State.CELL_START ? taken : NONE;
        }
    }

    InputStream open(Folder file) throws IOException {
        FSDataInputStream in = file.open("");
        in.seek(start);
        return ByteStreams.limit(in, end - start);
    }

    /** Returns the range from the end of this range to the end of the file; empty if this range reaches the end. */
    Optional<CsvRange> rest() {
        return end == Long.MAX_VALUE ? Optional.empty() : Optional.of(new CsvRange(end, Long.MAX_VALUE));
    }

    /** Counts the file's lines before this byte range, for line numbers in messages. {@code size} is the number of bytes that one task reads. */
    long linesBefore(SourceFiles.DataFile file, long size) {
        return LongStream.iterate(0, from -> from < start, from -> from + size)
                .map(from -> LINE_ENDS
                        .asMap()
                        .computeIfAbsent(
                                List.of(file.location().toString(), file.entry(), from, Math.min(start, from + size)),
                                unused -> lineEnds(file.location(), from, Math.min(start, from + size))))
                .sum();
    }

    private static long lineEnds(Folder file, long from, long to) {
        return file.io("", () -> {
            try (InputStream in = new CsvRange(Math.max(0, from - 1), to).open(file)) {
                long ends = 0;
                int last = from == 0 ? 0 : in.read();
                byte[] buffer = new byte[BUFFER];
                for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                    for (int i = 0; i < count; i++) {
                        ends += buffer[i] == '\r' || (buffer[i] == '\n' && last != '\r') ? 1 : 0;
                        last = buffer[i];
                    }
                }
                return ends;
            }
        });
    }
}
