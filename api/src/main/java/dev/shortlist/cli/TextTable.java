package dev.shortlist.cli;

import static dev.shortlist.Texts.formatted;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import dev.shortlist.Names;
import dev.shortlist.display.Grid;
import dev.shortlist.display.Numbers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lines up values in columns: numbers to the right, words to the left. */
final class TextTable {
    private static final Pattern NUMBER = Pattern.compile("[-+]?[\\d,.]+(e[-+]\\d+)?%?|");

    private final List<List<String>> rows = new ArrayList<>();

    TextTable(List<String> header) {
        rows.add(header);
    }

    static String of(Grid grid) {
        TextTable table = new TextTable(grid.header());
        grid.rows().forEach(row -> table.add(row.toArray()));
        return table.toString();
    }

    /** Adds a row. Integers get thousands separators, and doubles are formatted as scores, usually with four significant digits. */
    void add(@Nullable Object... cells) {
        rows.add(Arrays.stream(cells).map(TextTable::cell).toList());
    }

    static String cell(@Nullable Object value) {
        if (value instanceof Long || value instanceof Integer) {
            return formatted("%,d", ((Number) value).longValue());
        }
        if (value instanceof Double number) {
            return Numbers.score(number);
        }
        return value == null ? "" : Names.shorten(value.toString());
    }

    @Override
    public String toString() {
        List<StringBuilder> lines =
                rows.stream().map(row -> new StringBuilder()).toList();
        for (int i = 0; i < rows.get(0).size(); i++) {
            int column = i;
            int width = rows.stream()
                    .mapToInt(row -> row.get(column).length())
                    .max()
                    .orElse(0);
            boolean numbers = rows.stream()
                    .skip(1)
                    .allMatch(row -> NUMBER.matcher(row.get(column)).matches());
            for (int row = 0; row < rows.size(); row++) {
                String cell = rows.get(row).get(column);
                lines.get(row)
                        .append("  ")
                        .append(numbers ? Strings.padStart(cell, width, ' ') : Strings.padEnd(cell, width, ' '));
            }
        }
        return lines.stream()
                .map(line -> line.toString().stripTrailing() + "\n")
                .collect(joining());
    }
}
