package dev.shortlist.source.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Iterators;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.source.FileFormat;
import dev.shortlist.source.Piece;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.SourceFiles;
import dev.shortlist.source.Table;
import dev.shortlist.spark.ParquetScan;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;

/**
 * A Parquet file or folder, read by Spark's own reader. Hive partition columns are text. Files that hold their columns
 * alike are read together, and converted to the types that all have in common.
 */
public record ParquetFormat() implements FileFormat {
    /** For up to this many files, reading the footers on the driver is quicker than starting a job. */
    private static final int FEW_FILES = 64;

    /** Stands for a broken file, which fails only the jobs that read it. */
    private static final StoredColumn.All BROKEN = new StoredColumn.All(List.of(), Set.of());

    @Override
    public boolean recognises(String fileName, byte[] start) {
        return Arrays.equals(start, "PAR1".getBytes(UTF_8));
    }

    @Override
    public Table open(SourceFiles listing, SourceDefinition source, SparkSession session) {
        source.values().requireNoTypes(listing.title());

        requireOneLayout(listing);
        List<String> partitions = List.copyOf(listing.first().partitionValues().keySet());
        Map<StoredColumn.All, List<ParquetScan.File>> footers = filesByFooter(listing, session);
        Set<StoredColumn.All> readable = Sets.difference(footers.keySet(), Set.of(BROKEN));
        if (readable.isEmpty()) {
            throw ShortlistException.invalid(Message.of("The file ")
                    .then(listing.first().label(), Message.Clearance.CUSTOMER_DATA)
                    .then(" is not a whole Parquet file. Copy it again."));
        }
        List<CommonColumn> columns = commonColumns(readable, partitions);
        Map<List<StoredColumn>, List<ParquetScan.File>> alike = new LinkedHashMap<>();
        footers.forEach((footer, files) -> alike.computeIfAbsent(footer.columns(), unused -> new ArrayList<>())
                .addAll(files));

        Dataset<Row> rows = alike.entrySet().stream()
                .map(group -> read(session, group.getValue(), group.getKey(), columns, partitions))
                .reduce(Dataset::union)
                .orElseThrow();

        return Table.typed(listing.title(), rows, Piece::of, listing);
    }

    private static Dataset<Row> read(
            SparkSession session,
            List<ParquetScan.File> files,
            List<StoredColumn> stored,
            List<CommonColumn> columns,
            List<String> partitions) {
        Map<String, StoredColumn> byName = stored.stream()
                .collect(Collectors.toMap(StoredColumn::name, column -> column, (first, again) -> first));
        List<StoredColumn> read = columns.stream()
                .flatMap(column -> Stream.ofNullable(byName.get(column.name())).filter(column::isRead))
                .toList();
        Dataset<Row> scan = ParquetScan.of(
                session,
                files,
                DataTypes.createStructType(read.stream()
                        .map(column -> DataTypes.createStructField(column.name(), column.type(), true))
                        .toList()),
                partitions,
                read.stream()
                        .filter(column -> column.form() == StoredColumn.Form.UUID)
                        .map(StoredColumn::name)
                        .collect(Collectors.toSet()));
        return scan.select(Stream.concat(
                        columns.stream()
                                .map(column -> column.values(scan, byName.get(column.name()))
                                        .as(column.name(), column.metadata())),
                        partitions.stream().map(name -> Spark.column(name).as(name, Table.partitionMark())))
                .toArray(Column[]::new));
    }

    private static ParquetScan.File fileOf(SourceFiles.DataFile file) {
        return new ParquetScan.File(
                file.location().uri(),
                file.entry().bytes(),
                file.entry().modified(),
                file.label(),
                file.entry().version(),
                file.partitionValues(),
                "");
    }

    /** Merges the files' columns. A stored column that is also a partition column is left out, since the value in the path wins. */
    private static List<CommonColumn> commonColumns(Set<StoredColumn.All> footers, List<String> partitions) {
        SetMultimap<String, StoredColumn> forms = LinkedHashMultimap.create();
        SetMultimap<String, StoredColumn> filled = LinkedHashMultimap.create();
        Multiset<String> holders = HashMultiset.create();
        footers.forEach(footer -> footer.columns().forEach(column -> {
            forms.put(column.name(), column);
            holders.add(column.name());
            if (!footer.empty().contains(column.name())) {
                filled.put(column.name(), column);
            }
        }));
        return forms.keySet().stream()
                .filter(name -> !partitions.contains(name))
                .map(name -> CommonColumn.of(
                        List.copyOf(forms.get(name)),
                        List.copyOf(filled.get(name)),
                        holders.count(name) < footers.size()))
                .toList();
    }

    /** Throws unless all files have the same Hive partition columns, since a file outside the partitions would have no values for them. */
    private static void requireOneLayout(SourceFiles listing) {
        Function<SourceFiles.DataFile, List<String>> layout = file -> {
            List<String> folders = file.folders().stream()
                    .map(name -> name.replaceFirst("=.*", "="))
                    .toList();
            int partitioned = folders.size();
            while (partitioned > 0 && !folders.get(partitioned - 1).endsWith("=")) {
                partitioned--;
            }
            return folders.subList(0, partitioned);
        };
        List<String> first = layout.apply(listing.first());
        for (SourceFiles.DataFile file : listing.files()) {
            if (!layout.apply(file).equals(first)) {
                throw ShortlistException.invalid(
                        Message.of("The files ")
                                .then(listing.first().label() + " and " + file.label(), Message.Clearance.CUSTOMER_DATA)
                                .then(
                                        " of " + listing.title()
                                                + " are not partitioned alike. Put every file under the same name=value folders, or none."));
            }
        }
    }

    /** Reads the files' footers, and groups the files by schema. */
    private static Map<StoredColumn.All, List<ParquetScan.File>> filesByFooter(
            SourceFiles listing, SparkSession session) {
        List<Folder> files =
                listing.files().stream().map(SourceFiles.DataFile::location).toList();
        List<StoredColumn.All> footers = files.size() <= FEW_FILES
                ? ImmutableList.copyOf(footersOf(files.iterator()))
                : JavaSparkContext.fromSparkContext(session.sparkContext())
                        .parallelize(files)
                        .mapPartitions(ParquetFormat::footersOf)
                        .collect();
        Map<StoredColumn.All, List<ParquetScan.File>> groups = new LinkedHashMap<>();
        for (int i = 0; i < files.size(); i++) {
            groups.computeIfAbsent(footers.get(i), unused -> new ArrayList<>())
                    .add(fileOf(listing.files().get(i)));
        }
        return groups;
    }

    /** Equal footers become one object, so that a task sends each to the driver only once. */
    private static Iterator<StoredColumn.All> footersOf(Iterator<Folder> files) {
        Interner<StoredColumn.All> seen = Interners.newStrongInterner();
        return Iterators.transform(files, file -> seen.intern(footerOf(file)));
    }

    private static StoredColumn.All footerOf(Folder file) {
        try {
            return StoredColumn.All.of(RowReader.footer(file));
        } catch (ShortlistException e) {
            throw e;
        } catch (RuntimeException e) {
            return BROKEN;
        }
    }
}
