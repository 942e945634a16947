package dev.shortlist.source.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.source.FileFormat;
import dev.shortlist.source.Piece;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.SourceFiles;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Spark;
import dev.shortlist.spark.Split;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowReader;
import java.net.URI;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** A Parquet file or folder, read by Spark's own reader. Hive partition columns are text. */
public record ParquetFormat() implements FileFormat {

    /** Up to this many, reading the files' footers on the driver is quicker than starting a job. */
    private static final int FEW_FILES = 64;

    @Override
    public boolean recognises(String fileName, byte[] start) {
        return Arrays.equals(start, "PAR1".getBytes(UTF_8));
    }

    @Override
    public Table open(SourceFiles listing, SourceDefinition source, SparkSession session) {
        source.values().requireNoTypes(listing.title());
        requireOneLayout(listing);
        Set<String> partitions = listing.first().partitionValues().keySet();
        Map<List<String>, List<SourceFiles.DataFile>> filesByColumns = filesByColumns(listing, session);
        String root = listing.place().url("");
        Dataset<Row> stored = session.read()
                .option("__globPaths__", "false")
                .option("recursiveFileLookup", partitions.isEmpty())
                .parquet(root);

        Map<String, Column> checked = new LinkedHashMap<>();
        for (StructField field : stored.schema().fields()) {
            Map<String, String> lacking = new HashMap<>();
            filesByColumns.forEach((columns, files) -> {
                if (!columns.contains(field.name()) && !partitions.contains(field.name())) {
                    files.forEach(file -> lacking.put(file.location().uri().getPath(), file.label()));
                }
            });
            if (!lacking.isEmpty()) {
                checked.put(field.name(), new MissingColumn(field.name(), lacking).guard(stored, field.dataType()));
            }
        }
        return Table.typed(
                listing.title(), checked.isEmpty() ? stored : stored.withColumns(checked), new Files(root), listing);
    }

    /** Among Hive partitions, Spark would pass over a file that lies outside them. */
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

    private static Map<List<String>, List<SourceFiles.DataFile>> filesByColumns(
            SourceFiles listing, SparkSession session) {
        List<SourceFiles.DataFile> files = listing.files();
        List<List<String>> columns = files.size() <= FEW_FILES
                ? files.stream().map(ParquetFormat::columnsOf).toList()
                : JavaSparkContext.fromSparkContext(session.sparkContext())
                        .parallelize(files)
                        .map(ParquetFormat::columnsOf)
                        .collect();
        return IntStream.range(0, files.size())
                .boxed()
                .collect(Collectors.groupingBy(columns::get, Collectors.mapping(files::get, Collectors.toList())));
    }

    /** None for a broken file, which fails only the jobs that read it. */
    private static List<String> columnsOf(SourceFiles.DataFile file) {
        try {
            return RowReader.columnNames(file.location());
        } catch (ShortlistException e) {
            throw e;
        } catch (RuntimeException e) {
            return List.of();
        }
    }

    /**
     * Spark fills a column that one file lacks with nulls, which would lose a feed's keys or be scored as missing values.
     * This fails any job that uses such a column in such a file, and no other.
     *
     * @param files by its path, how messages refer to each file that lacks the column
     */
    private record MissingColumn(String name, Map<String, String> files) implements UDF1<String, @Nullable Object> {
        Column guard(Dataset<Row> rows, DataType type) {
            Column file = rows.metadataColumn("_metadata").getField("file_path");
            return functions.coalesce(
                    Spark.column(name), functions.udf(this, type).apply(file));
        }

        @Override
        public @Nullable Object call(String url) {
            String file = files.get(URI.create(url).getPath());
            if (file != null) {
                throw ShortlistException.invalid(
                        Message.of("The file ")
                                .then(file, Message.Clearance.CUSTOMER_DATA)
                                .then(
                                        " has no column " + Names.quote(name)
                                                + ", which other files of the source have. Write it again with that column, or move it away."));
            }
            return null;
        }
    }

    private record Files(String root) implements Piece.Inspector {
        @Override
        public Piece describe(Split split) {
            if (split.files().isEmpty()) {
                return Piece.of(split);
            }
            return new Piece(
                    split.files().stream().map(this::label).collect(joining(", ")),
                    split.files().stream()
                            .map(file -> file + Folder.at(file.url()).version())
                            .collect(joining()));
        }

        private String label(Split.FileRange file) {
            return (file.url().startsWith(root + "/")
                            ? file.url().substring(root.length() + 1)
                            : Folder.at(file.url()).name())
                    + (file.length() == file.fileSize() ? "" : " from byte " + file.start());
        }
    }
}
