package dev.shortlist.source.csv;

import com.google.common.collect.Maps;
import com.google.common.math.LongMath;
import dev.shortlist.Names;
import dev.shortlist.source.CellType;
import dev.shortlist.source.FileFormat;
import dev.shortlist.source.KeyColumn;
import dev.shortlist.source.Piece;
import dev.shortlist.source.ReadError;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.SourceFiles;
import dev.shortlist.source.Table;
import dev.shortlist.source.TimeColumns;
import dev.shortlist.spark.Scan;
import dev.shortlist.spark.Spark;
import dev.shortlist.spark.Split;
import dev.shortlist.text.ColumnStyle;
import dev.shortlist.text.TextFormat;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.sources.EqualTo;
import org.apache.spark.sql.sources.In;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;

/** A CSV file or a spreadsheet, or a folder of them. Files are matched by their headers, never by position. */
public record CsvFormat() implements FileFormat {

    @Override
    public boolean recognises(String fileName, byte[] start) {
        return !fileName.matches("(?i).*\\.(xls|xlsb|ods|zip|parquet|orc|avro|json)");
    }

    @Override
    public Table open(SourceFiles listing, SourceDefinition source, SparkSession session) {
        String title = listing.title();
        CsvLayout layout = CsvLayout.of(listing.first().location(), source);

        List<String> columns = Stream.concat(
                        layout.names().stream(), listing.first().partitionValues().keySet().stream())
                .distinct()
                .toList();
        Map<String, CellType> types = source.values().cellTypes(title, columns);
        types.replaceAll((column, type) -> layout.hasInstantsIn(column) ? type : type.local());
        for (String key : source.key() == null ? List.<String>of() : Names.matches(source.key(), layout.names())) {
            if (!new CellType(DataTypes.StringType).equals(types.get(key))) {
                KeyColumn.refuseIfZeroed(layout.sampleOf(key), key, title);
            }
        }
        TextFormat format =
                source.values().textFormat(new TextFormat(TextFormat.CSV.missing(), layout.decimal(), null));
        Reading reading = new Reading(session, listing, source, layout, columns, format);
        ColumnStyles styles = new ColumnStyles(layout, source, () -> reading.rows(Map.of(), wanted -> Map.of()));
        // The reader itself converts the typed columns, so their styles must be detected first.
        types.forEach((column, type) -> {
            if (!(type.sparkType() instanceof StringType)) {
                styles.settle(column);
            }
        });
        Set<String> cells =
                layout.names().stream().filter(name -> !types.containsKey(name)).collect(Collectors.toSet());
        long bytes =
                listing.files().stream().mapToLong(file -> file.entry().bytes()).sum();
        return new Table(
                title,
                reading.rows(types, styles::known),
                columns,
                cells,
                listing.files().size() == 1 ? Table.ROW_NUMBER : null,
                format,
                styles::settle,
                new Pieces(bytes / layout.rowLength()),
                listing,
                null);
    }

    private record Pieces(long expectedRows) implements Piece.Inspector {
        @Override
        public Piece describe(Split split) {
            return Piece.of(split);
        }
    }

    private record Reading(
            SparkSession session,
            SourceFiles listing,
            SourceDefinition source,
            CsvLayout layout,
            List<String> columns,
            TextFormat format) {
        /** @param styles returns the styles of the columns that a job selects */
        Dataset<Row> rows(Map<String, CellType> types, Function<List<String>, Map<String, ColumnStyle>> styles) {
            List<StructField> fields = new ArrayList<>();
            Set<String> inFile = Set.copyOf(layout.names());
            for (String name : columns) {
                DataType type = types.containsKey(name) ? types.get(name).sparkType() : DataTypes.StringType;
                fields.add(
                        inFile.contains(name) || types.containsKey(name)
                                ? ReadError.field(name, type, true)
                                : new StructField(name, type, true, Table.partitionMark()));
                if (type instanceof DatetimeType && inFile.contains(name)) {
                    fields.add(ReadError.field(TimeColumns.textOf(name), DataTypes.StringType, false));
                }
            }
            fields.add(DataTypes.createStructField(Table.ROW_NUMBER, DataTypes.LongType, false));
            fields.add(DataTypes.createStructField(ReadError.COLUMN, DataTypes.StringType, true));
            return Scan.of(session, DataTypes.createStructType(fields), (wanted, conditions) -> {
                List<CsvFile> pieces = new ArrayList<>();
                for (SourceFiles.DataFile file : listing.files()) {
                    Map<String, String> partition = Maps.filterKeys(
                            file.partitionValues(), name -> !inFile.contains(name) && !types.containsKey(name));
                    if (conditions.stream().allMatch(condition -> mayPass(condition, partition))) {
                        long size = pieceBytes(file);
                        for (long from = 0; from == 0 || from < file.entry().bytes(); from += size) {
                            pieces.add(
                                    new CsvFile(file, from, size, source, wanted, types, format, styles.apply(wanted)));
                        }
                    }
                }
                return pieces;
            });
        }

        /** Returns the bytes of a file that one task reads. A file without a key is not split, because a single reader must number its rows. */
        private long pieceBytes(SourceFiles.DataFile file) {
            long bytes = Math.max(1, file.entry().bytes());
            long most = Spark.pieceBytes(session);
            if (bytes <= most || source.key() == null || !CsvRange.canCut(file.location(), source)) {
                return bytes;
            }
            return LongMath.divide(bytes, LongMath.divide(bytes, most, RoundingMode.UP), RoundingMode.UP);
        }
    }

    private static boolean mayPass(org.apache.spark.sql.sources.Filter condition, Map<String, String> values) {
        if (condition instanceof EqualTo equal && values.containsKey(equal.attribute())) {
            return values.get(equal.attribute()).equals(equal.value());
        }
        return !(condition instanceof In in && values.containsKey(in.attribute()))
                || Arrays.asList(in.values()).contains(values.get(in.attribute()));
    }
}
