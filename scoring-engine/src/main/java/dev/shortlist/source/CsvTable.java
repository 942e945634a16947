package dev.shortlist.source;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.shortlist.text.TextFormat;
import dev.shortlist.workspace.Folder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.sources.EqualTo;
import org.apache.spark.sql.sources.In;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/** A CSV file or a folder of them, each file a piece. Files are matched by their headers, never by position. */
final class CsvTable {
    private CsvTable() {}

    static Table open(String title, Folder place, SourceDefinition source, SparkSession session) {
        List<Folder.Entry> files = place.dataFiles()
                .filter(file -> file.bytes() > 0 || file.path().isEmpty())
                .toList();
        CsvLayout layout = CsvLayout.of(place.resolve(files.get(0).path()), source);
        List<String> columns = Stream.concat(layout.names().stream(), partitionValues(files.get(0)).keySet().stream())
                .distinct()
                .toList();
        Map<String, CellType> types = source.cellTypes(title, columns);
        List<StructField> fields = new ArrayList<>(columns.stream()
                .map(name -> Flaw.field(
                        name,
                        types.containsKey(name) ? types.get(name).sparkType() : DataTypes.StringType,
                        layout.names().contains(name) || types.containsKey(name)))
                .toList());
        fields.add(DataTypes.createStructField(Table.ROW_NUMBER, DataTypes.LongType, false));
        fields.add(DataTypes.createStructField(Flaw.COLUMN, DataTypes.StringType, true));
        TextFormat format = source.textFormat(new TextFormat(TextFormat.CSV.missing(), layout.decimal(), null));
        Dataset<Row> rows = Scan.of(
                session,
                DataTypes.createStructType(fields),
                (wanted, conditions) -> files.stream()
                        .filter(file -> conditions.stream()
                                .allMatch(condition -> mayPass(
                                        condition,
                                        Maps.filterKeys(
                                                partitionValues(file),
                                                name -> !layout.names().contains(name) && !types.containsKey(name)))))
                        .map(file -> new CsvFile(
                                place.resolve(file.path()), file, source, wanted, partitionValues(file), types, format))
                        .toList());
        Set<String> cells =
                layout.names().stream().filter(name -> !types.containsKey(name)).collect(Collectors.toSet());
        return new Table(
                title,
                rows,
                columns,
                cells,
                files.size() == 1 ? Table.ROW_NUMBER : null,
                format,
                Scan::piece,
                List.of());
    }

    /** The values in a path such as region=north/part-0.csv. A null is empty. */
    private static Map<String, String> partitionValues(Folder.Entry file) {
        Map<String, String> values = new LinkedHashMap<>();
        List<String> names = Splitter.on('/').splitToList(file.path());
        for (String name : names.subList(0, names.size() - 1)) {
            int equals = name.indexOf('=');
            if (equals > 0) {
                String value = name.substring(equals + 1);
                values.put(
                        ExternalCatalogUtils.unescapePathName(name.substring(0, equals)),
                        value.equals(ExternalCatalogUtils.DEFAULT_PARTITION_NAME())
                                ? ""
                                : ExternalCatalogUtils.unescapePathName(value));
            }
        }
        return values;
    }

    private static boolean mayPass(org.apache.spark.sql.sources.Filter condition, Map<String, String> values) {
        if (condition instanceof EqualTo equal && values.containsKey(equal.attribute())) {
            return values.get(equal.attribute()).equals(equal.value());
        }
        return !(condition instanceof In in && values.containsKey(in.attribute()))
                || Arrays.asList(in.values()).contains(values.get(in.attribute()));
    }
}
