package dev.shortlist.source.csv;

import com.google.common.collect.Range;
import dev.shortlist.Names;
import dev.shortlist.key.Keys;
import dev.shortlist.model.Columns;
import dev.shortlist.source.CellType;
import dev.shortlist.source.KeyColumn;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.storage.Folder;
import dev.shortlist.text.TextFormat;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The rows of some customers in a CSV file, read with no Spark job.
 *
 * @param keyNames the column names to try as the key if the source defines no key
 */
public record CustomerRows(Folder file, SourceDefinition source, List<String> keyNames, Predicate<String> wanted) {

    private interface Visitor {
        void visit(List<String> names, @Nullable String[] cells, String key, Range<Long> lines);
    }

    /** Returns the wanted customers' rows, each as a map from column name to cell. */
    public List<Map<String, @Nullable String>> read() {
        List<Map<String, @Nullable String>> rows = new ArrayList<>();
        scan((names, cells, key, lines) -> {
            Map<String, @Nullable String> row = new LinkedHashMap<>();
            for (int i = 0; i < cells.length; i++) {
                row.put(i < names.size() ? names.get(i) : "column " + (i + 1), cells[i]);
            }
            rows.add(row);
        });
        return rows;
    }

    /**
     * Rewrites the file without the wanted customers' rows, leaving every other line as it was. Returns the number of
     * rows removed. If there are none, the file is not touched.
     *
     * <p>Another erasure may replace it meanwhile. That always shortens it, so an unchanged size proves that the lines
     * are those which were found.
     *
     * @param lock runs an action under a lock that excludes other processes
     * @param beforeRemoval is given the keys of the rows that are about to go
     */
    public long remove(Consumer<Runnable> lock, Consumer<List<String>> beforeRemoval) {
        Folder folder = file.parent();
        while (true) {
            long size = file.size("");
            List<Range<Long>> gone = new ArrayList<>();
            List<String> keys = new ArrayList<>();
            scan((names, cells, key, lines) -> {
                gone.add(lines);
                keys.add(key);
            });
            if (gone.isEmpty()) {
                return 0;
            }
            beforeRemoval.accept(keys);
            String copy = UUID.randomUUID() + ".copy";
            try {
                folder.write(
                        copy,
                        out -> copyWithout(
                                gone,
                                new BufferedWriter(new OutputStreamWriter(out, CsvRecords.charsetOf(file, source)))));
                AtomicBoolean replaced = new AtomicBoolean();
                lock.accept(() -> {
                    if (file.size("") == size && folder.exists(copy)) {
                        folder.move(copy, file.name());
                        replaced.set(true);
                    }
                });
                if (replaced.get()) {
                    return gone.size();
                }
            } finally {
                folder.delete(copy);
            }
        }
    }

    private void copyWithout(List<Range<Long>> gone, Writer out) throws IOException {
        try (Reader in = new InputStreamReader(file.open(""), CsvRecords.charsetOf(file, source))) {
            char[] buffer = new char[1 << 16];
            long line = 1;
            int next = 0;
            char last = 0;
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                int kept = 0;
                for (int i = 0; i < count; i++) {
                    line += last == '\n' || (last == '\r' && buffer[i] != '\n') ? 1 : 0;
                    last = buffer[i];
                    next += next < gone.size() && gone.get(next).upperEndpoint() < line ? 1 : 0;
                    if (next == gone.size() || line < gone.get(next).lowerEndpoint()) {
                        buffer[kept++] = last;
                    }
                }
                out.write(buffer, 0, kept);
            }
        }
        out.flush();
    }

    private void scan(Visitor visitor) {
        CsvLayout layout = CsvLayout.of(file, source);
        List<String> keys = (source.key() != null ? List.of(source.key()) : keyNames)
                .stream()
                        .flatMap(name -> Names.matches(name, layout.names()).stream())
                        .toList();
        if (keys.isEmpty()) {
            Optional.ofNullable(source.key()).ifPresent(key -> Columns.find("the file", key, layout.names()));
            return;
        }
        int position = layout.names().indexOf(keys.get(0));
        CellType type = source.values().cellTypes("the file", layout.names()).get(keys.get(0));
        TextFormat format = source.values().textFormat(TextFormat.CSV);

        try (CsvRecords records = new CsvRecords(file, source, layout.separator())) {
            long number = 0;
            for (@Nullable String[] cells = records.next(); cells != null; cells = records.next()) {
                String key = number++ < layout.records()
                        ? null
                        : wantedIn(cells, position, layout.names().size(), type, format);
                if (key != null) {
                    visitor.visit(layout.names(), cells, key, Range.closed(records.line(), records.lastLine()));
                }
            }
        }
    }

    /**
     * Returns the wanted key that a row holds, or null. In a row with too many cells, as from an unquoted comma in a name, the key may have
     * moved right by up to that many cells, so each of those is tried. A key in the first column cannot move. In a row with too few
     * cells, the key is taken to be in its usual place.
     *
     * @param width how many columns the header names
     */
    private @Nullable String wantedIn(
            @Nullable String[] cells, int position, int width, @Nullable CellType type, TextFormat format) {
        int extra = position == 0 ? 0 : Math.max(0, cells.length - width);
        String key = null;
        for (int at = position; at <= position + extra && at < cells.length && key == null; at++) {
            key = wantedIn(cells[at], type, format);
        }
        return key;
    }

    /** Returns the wanted key that a cell spells, as it stands or as the source's type reads it; or else null. */
    private @Nullable String wantedIn(@Nullable String cell, @Nullable CellType type, TextFormat format) {
        String text = cell == null ? null : KeyColumn.inFull(Keys.text(cell));
        if (cell == null || wanted.test(text)) {
            return text;
        }
        String converted = type == null || cell.isBlank() ? null : String.valueOf(type.convert(cell.strip(), format));
        return converted != null && wanted.test(converted) ? converted : null;
    }
}
