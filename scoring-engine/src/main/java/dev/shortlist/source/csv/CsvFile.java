package dev.shortlist.source.csv;

import com.google.common.base.Strings;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.source.CellType;
import dev.shortlist.source.Piece;
import dev.shortlist.source.ReadError;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.SourceFiles;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Scan;
import dev.shortlist.spark.SparkValues;
import dev.shortlist.text.DecimalMark;
import dev.shortlist.text.TextFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads some columns of one CSV file. A row that cannot be read comes out with its {@link ReadError}; where that column is
 * not asked for, as in a join, there is no way to account for the row, and reading stops.
 *
 * @param constants the values of the Hive partition that the file is in; empty for null
 */
record CsvFile(
        SourceFiles.DataFile file,
        SourceDefinition source,
        List<String> columns,
        Map<String, String> constants,
        Map<String, CellType> types,
        TextFormat format)
        implements Piece.Reader {
    private static final int NOT_A_CELL = -1;

    @Override
    public Piece piece() {
        return new Piece(
                source.upload() != null ? "the uploaded file" : file.label(), file.location() + " " + file.version());
    }

    @Override
    public Scan.Cursor open() {
        return new Rows(CsvLayout.of(file.location(), source));
    }

    private final class Rows extends Scan.Cursor {
        private final CsvBody records;
        private final int width;
        private final int[] positions;
        private final @Nullable CellType[] converters;
        private final int errorColumn = columns.indexOf(ReadError.COLUMN);
        private final int numberColumn = columns.indexOf(Table.ROW_NUMBER);
        private final @Nullable Object[] values = new Object[columns.size()];
        private final int keyPosition;
        private long number;

        Rows(CsvLayout layout) {
            width = layout.names().size();
            positions = columns.stream()
                    .mapToInt(name -> name.equals(ReadError.COLUMN)
                                    || name.equals(Table.ROW_NUMBER)
                                    || (constants.containsKey(name)
                                            && !layout.names().contains(name))
                            ? NOT_A_CELL
                            : layout.names().indexOf(Table.column("the file " + piece().label(), name, layout.names())))
                    .toArray();
            converters = columns.stream().map(types::get).toArray(CellType[]::new);
            keyPosition = source.key() == null
                    ? NOT_A_CELL
                    : Names.matches(source.key(), layout.names()).stream()
                            .mapToInt(layout.names()::indexOf)
                            .findFirst()
                            .orElse(NOT_A_CELL);
            if (source.values().decimal() == null
                    && layout.decimal() != DecimalMark.UNSTATED
                    && (layout.decimal() == DecimalMark.COMMA) != (format.decimal() == DecimalMark.COMMA)) {
                throw ShortlistException.invalid(
                        "The file " + piece().label()
                                + " writes fractions in another way than the first file of its source. Set decimal on the source, or save them alike.");
            }
            records = new CsvBody(
                    new CsvRecords(file.location(), source, layout.separator()), layout.records(), keyPosition);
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
                            + piece().label() + ", line " + records.line();
            if (readError == null && records.isSubtotal(cells)) {
                readError =
                        ReadError.ofRow("is a total, and no customer") + piece().label() + ", line " + records.line();
            }
            for (int i = 0; i < values.length; i++) {
                // In a row of the wrong width only a leading key is certain to be in its place.
                String cell = positions[i] == NOT_A_CELL
                        ? Strings.emptyToNull(constants.get(columns.get(i)))
                        : cells.length == width || (positions[i] == 0 && keyPosition == 0) ? cells[positions[i]] : null;
                CellType type = converters[i];
                if (cell == null || type == null) {
                    values[i] = SparkValues.text(cell);
                } else {
                    values[i] = type.toSpark(cell, format);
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
                throw ReadError.inQuery(piece().label() + ", line " + records.line(), readError);
            }
            return values;
        }

        @Override
        public void close() {
            records.close();
        }
    }
}
