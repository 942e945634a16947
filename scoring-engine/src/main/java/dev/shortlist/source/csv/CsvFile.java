package dev.shortlist.source.csv;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.Columns;
import dev.shortlist.source.CellType;
import dev.shortlist.source.KeyColumn;
import dev.shortlist.source.Piece;
import dev.shortlist.source.ReadError;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.SourceFiles;
import dev.shortlist.source.Table;
import dev.shortlist.source.TimeColumns;
import dev.shortlist.spark.Scan;
import dev.shortlist.spark.SparkValues;
import dev.shortlist.text.ColumnStyle;
import dev.shortlist.text.DecimalMark;
import dev.shortlist.text.TextFormat;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads some columns of one CSV file, or of a part of it. A row that cannot be read comes out with its {@link
 * ReadError}; where that column is not asked for, as in a join, there is no way to account for the row, and reading
 * stops.
 *
 * @param from the part's byte offset, and {@code size} its length, before both ends are moved to record boundaries
 * @param styles the detected number and date styles, by column
 */
record CsvFile(
        SourceFiles.DataFile file,
        long from,
        long size,
        SourceDefinition source,
        List<String> columns,
        Map<String, CellType> types,
        TextFormat format,
        Map<String, ColumnStyle> styles)
        implements Piece.Reader {
    private static final int NOT_A_CELL = -1;

    @Override
    public Piece piece() {
        return new Piece(
                name() + (isWhole() ? "" : " from byte " + from),
                List.of(file.location(), file.entry().version(), from, size, styles)
                        .toString());
    }

    private String name() {
        return source.upload() != null ? "the uploaded file" : file.label();
    }

    private boolean isWhole() {
        return from == 0 && size >= file.entry().bytes();
    }

    @Override
    public Scan.Cursor open() {
        return new Rows(CsvLayout.of(file.location(), source));
    }

    private final class Rows extends Scan.Cursor {
        private final CsvBody records;
        private final Map<String, String> constants = file.partitionValues();
        private final TextFormat[] formats = columns.stream()
                .map(name -> format.with(styles.getOrDefault(name, ColumnStyle.PLAIN)))
                .toArray(TextFormat[]::new);
        private final int width;
        private final int[] positions;
        private final @Nullable CellType[] converters;
        private final int errorColumn = columns.indexOf(ReadError.COLUMN);
        private final int numberColumn = columns.indexOf(Table.ROW_NUMBER);
        private final @Nullable Object[] values = new Object[columns.size()];
        private final int keyInOutput;
        private final int keyInFile;
        private long number;

        Rows(CsvLayout layout) {
            width = layout.names().size();
            Map<String, Integer> byName = new HashMap<>();
            for (int i = 0; i < width; i++) {
                byName.put(layout.names().get(i), i);
            }
            positions = columns.stream()
                    .map(TimeColumns::withoutTextPrefix)
                    .mapToInt(name -> byName.containsKey(name)
                            ? byName.get(name)
                            : name.equals(ReadError.COLUMN)
                                            || name.equals(Table.ROW_NUMBER)
                                            || constants.containsKey(name)
                                    ? NOT_A_CELL
                                    : requireNonNull(
                                            byName.get(Columns.find("the file " + name(), name, layout.names()))))
                    .toArray();
            List<String> all = Stream.concat(layout.names().stream(), constants.keySet().stream())
                    .toList();
            List<String> keyNames = source.key() == null ? List.of() : Names.matches(source.key(), all);

            converters = columns.stream().map(types::get).toArray(CellType[]::new);
            keyInFile = source.key() == null
                    ? NOT_A_CELL
                    : Names.matches(source.key(), layout.names()).stream()
                            .mapToInt(layout.names()::indexOf)
                            .findFirst()
                            .orElse(NOT_A_CELL);
            keyInOutput = IntStream.range(0, positions.length)
                    .filter(i ->
                            positions[i] == NOT_A_CELL ? keyNames.contains(columns.get(i)) : positions[i] == keyInFile)
                    .findFirst()
                    .orElse(-1);
            if (source.values().decimal() == null
                    && layout.decimal() != DecimalMark.UNSTATED
                    && layout.decimal() != DecimalMark.DOUBTFUL
                    && (layout.decimal() == DecimalMark.COMMA) != (format.decimal() == DecimalMark.COMMA)) {
                throw ShortlistException.invalid("The file " + name()
                        + " uses a different decimal mark from the first file of its source. Set decimal on"
                        + " the source, or save all files with the same mark.");
            }
            CsvRange range = isWhole() ? CsvRange.WHOLE : CsvRange.of(file, from, size, layout.separator());
            records = new CsvBody(
                    recordsIn(range, layout),
                    from == 0 ? layout.records() : 0,
                    keyInFile,
                    () -> range.rest().stream().allMatch(rest -> {
                        try (CsvRecords later = recordsIn(rest, layout)) {
                            return later.next() == null;
                        }
                    }));
        }

        private CsvRecords recordsIn(CsvRange range, CsvLayout layout) {
            return new CsvRecords(
                    file.location(),
                    source,
                    layout.separator(),
                    range,
                    Suppliers.memoize(() -> range.linesBefore(file, size))::get);
        }

        @Override
        protected @Nullable Object @Nullable [] computeNext() {
            @Nullable String[] cells = records.next();
            if (cells == null) {
                return endOfData();
            }
            String readError = cells.length == width
                    ? null
                    : ReadError.ofRow("has too " + (cells.length < width ? "few" : "many") + " cells for the " + width
                                    + " columns")
                            + name() + ", line " + records.line();
            if (readError == null && records.isSubtotal(cells)) {
                readError = ReadError.ofRow("is a total, not a customer") + name() + ", line " + records.line();
            }
            for (int i = 0; i < values.length; i++) {
                // In a row of the wrong width only a leading key is certain to be in its place.
                String cell = positions[i] == NOT_A_CELL
                        ? Strings.emptyToNull(constants.get(columns.get(i)))
                        : cells.length == width || (positions[i] == 0 && keyInFile == 0) ? cells[positions[i]] : null;
                CellType type = converters[i];
                if (cell == null || type == null) {
                    values[i] = SparkValues.text(cell);
                } else {
                    if (i == keyInOutput) {
                        KeyColumn.refuseIfRounded(cell, columns.get(i), name());
                    }
                    values[i] = type.toSpark(cell, formats[i]);
                    readError = values[i] == null
                            ? ReadError.both(readError, type.readError(columns.get(i), cell, format))
                            : readError;
                }
            }
            if (numberColumn >= 0) {
                values[numberColumn] = ++number;
            }
            if (errorColumn >= 0) {
                values[errorColumn] = SparkValues.text(readError);
            } else if (readError != null) {
                throw ReadError.inQuery(name() + ", line " + records.line(), readError);
            }
            return values;
        }

        @Override
        public void close() {
            records.close();
        }
    }
}
