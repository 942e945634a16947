package dev.shortlist.source.csv;

import com.google.common.collect.Maps;
import dev.shortlist.source.CellType;
import dev.shortlist.source.FileFormat;
import dev.shortlist.source.Piece;
import dev.shortlist.source.ReadError;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.SourceFiles;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Scan;
import dev.shortlist.text.TextFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.sources.EqualTo;
import org.apache.spark.sql.sources.In;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/** A CSV file or a folder of them, each file a piece. Files are matched by their headers, never by position. */
public record CsvFormat() implements FileFormat {
    @Override
    public boolean recognises(String fileName, byte[] start) {
        return !fileName.matches("(?i).*\\.(xlsx?|ods|zip|parquet|orc|avro|json)");
    }

    @Override
    public Table open(SourceFiles listing, SourceDefinition source, SparkSession session) {
        String title = listing.title();
        List<SourceFiles.DataFile> files = listing.files();
        CsvLayout layout = CsvLayout.of(listing.first().location(), source);
        List<String> columns = Stream.concat(
                        layout.names().stream(), listing.first().partitionValues().keySet().stream())
                .distinct()
                .toList();
        Map<String, CellType> types = source.values().cellTypes(title, columns);
        List<StructField> fields = new ArrayList<>(columns.stream()
                .map(name -> ReadError.field(
                        name,
                        types.containsKey(name) ? types.get(name).sparkType() : DataTypes.StringType,
                        layout.names().contains(name) || types.containsKey(name)))
                .toList());
        fields.add(DataTypes.createStructField(Table.ROW_NUMBER, DataTypes.LongType, false));
        fields.add(DataTypes.createStructField(ReadError.COLUMN, DataTypes.StringType, true));
        TextFormat format =
                source.values().textFormat(new TextFormat(TextFormat.CSV.missing(), layout.decimal(), null));
        Dataset<Row> rows = Scan.of(
                session,
                DataTypes.createStructType(fields),
                (wanted, conditions) -> files.stream()
                        .filter(file -> conditions.stream()
                                .allMatch(condition -> mayPass(
                                        condition,
                                        Maps.filterKeys(
                                                file.partitionValues(),
                                                name -> !layout.names().contains(name) && !types.containsKey(name)))))
                        .map(file -> new CsvFile(file, source, wanted, file.partitionValues(), types, format))
                        .toList());
        Set<String> cells =
                layout.names().stream().filter(name -> !types.containsKey(name)).collect(Collectors.toSet());
        return new Table(
                title, rows, columns, cells, files.size() == 1 ? Table.ROW_NUMBER : null, format, Piece::of, listing);
    }

    private static boolean mayPass(org.apache.spark.sql.sources.Filter condition, Map<String, String> values) {
        if (condition instanceof EqualTo equal && values.containsKey(equal.attribute())) {
            return values.get(equal.attribute()).equals(equal.value());
        }
        return !(condition instanceof In in && values.containsKey(in.attribute()))
                || Arrays.asList(in.values()).contains(values.get(in.attribute()));
    }
}
