package dev.shortlist.source.csv;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.source.CsvSettings;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.Spreadsheet;
import dev.shortlist.storage.Folder;
import dev.shortlist.text.Dates;
import dev.shortlist.text.DecimalMark;
import dev.shortlist.text.TextFormat;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * What the start of a CSV file shows about the rest.
 *
 * @param records how many records precede the first row: titles, then the header
 * @param names a name for each cell of a row
 * @param sample for each column, the non-missing cells of the first rows
 */
public record CsvLayout(
        char separator, int records, List<String> names, DecimalMark decimal, List<List<String>> sample) {
    private static final int SAMPLE_ROWS = CsvSettings.LAST_HEADER_ROW;
    private static final int SAMPLE_CHARS = 4 << 20;
    private static final int MAX_TITLES = 50;
    /** Matches the header that R's write.table writes: quoted names separated by spaces. */
    private static final Pattern QUOTED_WITH_SPACES = Pattern.compile("\"[^\"]*+\"(?: \"[^\"]*+\")++");

    private static final String SEPARATORS = ",;\t|";

    /** The first records of a file, split into cells by one candidate separator. */
    private record Sample(
            char separator,
            List<@Nullable String[]> rows,
            List<Long> lines,
            @Nullable ShortlistException failure) {
        /** Returns the most common number of cells in a row. A tie goes to the greater number. */
        int width() {
            return rows.stream()
                    .collect(Collectors.groupingBy(row -> row.length, Collectors.counting()))
                    .entrySet()
                    .stream()
                    .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                    .map(Map.Entry::getKey)
                    .orElse(0);
        }

        /** Scores the separator by how many rows have the most common width. Returns 0 if that width is under two cells. */
        long fit() {
            int width = width();
            return width < 2
                    ? 0
                    : rows.stream().filter(row -> row.length == width).count();
        }
    }

    /** Estimates the average length of a row, in characters. */
    long rowLength() {
        long chars =
                sample.stream().flatMap(List::stream).mapToLong(String::length).sum();
        int rows = sample.stream().mapToInt(List::size).max().orElse(0);
        return names.size() + chars / Math.max(1, rows);
    }

    /** Whether the sample has a time with a zone or an offset, or a Unix time. */
    boolean hasInstantsIn(String column) {
        return names.contains(column) && sampleOf(column).stream().anyMatch(Dates::isInstant);
    }

    List<String> sampleOf(String column) {
        return sample.get(names.indexOf(column));
    }

    static CsvLayout of(Folder file, SourceDefinition source) {
        List<String> firstLines = Spreadsheet.isOne(file) ? List.of() : firstLines(file, source);
        boolean spaced = firstLines.stream().limit(1).anyMatch(QUOTED_WITH_SPACES.asMatchPredicate());
        String candidates = Spreadsheet.isOne(file) ? "," : spaced ? " " : SEPARATORS;
        Sample sample = requireNonNullElse(source.csv().separator(), candidates)
                .chars()
                .mapToObj(separator -> sample(file, source, (char) separator))
                .max(Comparator.comparingLong(Sample::fit).thenComparingInt(Sample::width))
                .orElseThrow();
        if (sample.failure != null) {
            throw sample.failure;
        }
        if (sample.rows.isEmpty()) {
            throw ShortlistException.invalid("The file " + (source.upload() == null ? file.name() + " " : "")
                    + "is empty. It needs a header that names the columns.");
        }
        if (firstLines.stream().limit(1).anyMatch(line -> line.indexOf(0) >= 0)) {
            throw ShortlistException.invalid(Message.of(
                    "The file is not a CSV or Excel table. If it is UTF-16 text, ", Remedy.sourceSetting("encoding")));
        }
        boolean rowNames = hasRowNames(sample, firstLines, source);
        int header = rowNames ? 0 : header(sample, source);
        List<@Nullable String[]> body = sample.rows.subList(header + 1, sample.rows.size());
        @Nullable String[] titles = sample.rows.get(header);
        // Some programs end each data row with a separator, but not the header.
        boolean trailing = !body.isEmpty()
                && body.stream().allMatch(row -> row.length == titles.length + 1 && row[titles.length] == null);
        if (rowNames == trailing && !body.isEmpty() && body.stream().allMatch(row -> row.length == titles.length + 1)) {
            throw ShortlistException.invalid(
                    "The header of the file " + (source.upload() == null ? file.name() + " " : "")
                            + "has one cell fewer than its rows, and nothing shows which column it leaves out. Give"
                            + " every column a name, including a first column of row names.");
        }
        List<String> names = names(
                rowNames
                        ? Stream.concat(Stream.of(""), Arrays.stream(titles)).toArray(String[]::new)
                        : Arrays.copyOf(titles, titles.length + (trailing ? 1 : 0)));
        List<List<String>> columns = IntStream.range(0, names.size())
                .mapToObj(column -> body.stream()
                        .filter(row -> row.length == names.size())
                        .map(row -> row[column])
                        .filter(cell -> cell != null && !TextFormat.CSV.isAbsent(cell.strip()))
                        .map(String::strip)
                        .toList())
                .toList();
        return new CsvLayout(
                sample.separator, header + 1, names, DecimalMark.shownBy(columns, sample.separator), columns);
    }

    private static List<String> firstLines(Folder file, SourceDefinition source) {
        char[] start = new char[1 << 16];
        try (Reader in = CsvRecords.open(file, source, CsvRange.WHOLE)) {
            return new String(start, 0, IOUtils.read(in, start))
                    .lines()
                    .limit(2)
                    .toList();
        } catch (IOException | ShortlistException explainedByTheParser) {
            return List.of();
        }
    }

    /** Detects R's row names: each row starts with a quoted number that has no heading. R quotes no other numbers. */
    private static boolean hasRowNames(Sample sample, List<String> firstLines, SourceDefinition source) {
        @Nullable String[] header = sample.rows.get(0);
        List<String> names =
                sample.rows.stream().skip(1).map(row -> String.valueOf(row[0])).toList();
        return firstLines.size() == 2
                && !names.isEmpty()
                && sample.width() == header.length + 1
                && filled(header) == header.length
                && requireNonNullElse(source.csv().headerRow(), 1) == 1
                && firstLines.stream().allMatch(line -> line.startsWith("\""))
                && CharMatcher.is('"').countIn(firstLines.get(1)) < 2 * filled(sample.rows.get(1))
                && names.stream().allMatch(name -> name.matches("\\d+"))
                && Set.copyOf(names).size() == names.size();
    }

    private static Sample sample(Folder file, SourceDefinition source, char separator) {
        List<@Nullable String[]> rows = new ArrayList<>();
        List<Long> lines = new ArrayList<>();
        long chars = 0;
        try (CsvRecords records = new CsvRecords(file, source, separator)) {
            for (@Nullable String[] row = records.next();
                    row != null && rows.size() < SAMPLE_ROWS && chars < SAMPLE_CHARS;
                    row = records.next()) {
                rows.add(row);
                lines.add(records.line());
                chars += Arrays.stream(row)
                        .mapToInt(cell -> cell == null ? 1 : cell.length())
                        .sum();
            }
            return new Sample(separator, rows, lines, null);
        } catch (ShortlistException e) {
            // With the wrong separator, valid quotes look like stray quotes, so the failure is only recorded.
            return new Sample(separator, rows, lines, e);
        }
    }

    /** Returns the index of the header row. Title rows are skipped: they have few non-empty cells, even when padded to the full width. */
    private static int header(Sample sample, SourceDefinition source) {
        Integer stated = source.csv().headerRow();
        if (stated != null) {
            int found = sample.lines.indexOf(stated.longValue());
            if (found < 0) {
                throw ShortlistException.invalid(
                        "The header_row is " + stated + ", and no row starts on that line of the file.");
            }
            return found;
        }
        int width = sample.width();
        long fullest = sample.rows.stream()
                .filter(row -> row.length <= width)
                .mapToLong(CsvLayout::filled)
                .max()
                .orElse(0);
        int[] candidates = IntStream.range(0, Math.min(MAX_TITLES, sample.rows.size()))
                .filter(row -> 2 * filled(sample.rows.get(row)) > fullest)
                .toArray();
        for (int row : candidates) {
            if (source.key() != null
                    && !Names.matches(source.key(), names(sample.rows.get(row))).isEmpty()) {
                return row;
            }
        }
        return Arrays.stream(candidates)
                .filter(row -> sample.rows.get(row).length >= fullest)
                .findFirst()
                .orElse(0);
    }

    private static long filled(@Nullable String[] row) {
        return Arrays.stream(row).filter(Objects::nonNull).count();
    }

    /** Names the columns. A duplicate heading gets its position appended, as in "spend (column 3)", so that the bare name matches neither. */
    private static List<String> names(@Nullable String[] header) {
        List<String> given = Arrays.stream(header)
                .map(cell -> cell == null ? "" : CharMatcher.whitespace().trimFrom(cell))
                .toList();
        Multiset<String> counts = HashMultiset.create(given);
        return IntStream.range(0, header.length)
                .mapToObj(i -> given.get(i).isEmpty()
                        ? "column " + (i + 1)
                        : counts.count(given.get(i)) > 1 ? given.get(i) + " (column " + (i + 1) + ")" : given.get(i))
                .toList();
    }
}
