package dev.shortlist.source;

import static java.util.stream.Collectors.joining;

import dev.shortlist.ShortlistException;
import dev.shortlist.rows.RowReader;
import dev.shortlist.text.Names;
import dev.shortlist.workspace.Folder;
import java.util.List;
import java.util.Set;
import org.apache.spark.Partition;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.PartitionedFile;

/** A Parquet file or folder, read by Spark's own reader. Hive partition columns are text. */
final class ParquetTable {
    private ParquetTable() {}

    static Table open(String title, Folder place, SparkSession session) {
        return Table.typed(
                title,
                session.read().option("__globPaths__", "false").parquet(place.url("")),
                new Files(place.url("")),
                List.of());
    }

    private record Files(String root) implements Piece.Inspector {
        @Override
        public Piece describe(Partition partition) {
            List<PartitionedFile> files = files(partition);
            if (files.isEmpty()) {
                return Scan.piece(partition);
            }
            return new Piece(
                    files.stream()
                            .map(file ->
                                    name(file) + (file.length() == file.fileSize() ? "" : " from byte " + file.start()))
                            .collect(joining(", ")),
                    files.stream()
                            .map(file -> List.of(
                                            file.toPath(),
                                            file.start(),
                                            file.length(),
                                            file.fileSize(),
                                            file.modificationTime(),
                                            Folder.at(file.toPath().toString()).changeStamp())
                                    .toString())
                            .collect(joining()));
        }

        /** Spark would fill a column that one file lacks with nulls, and a tree model would score those. */
        @Override
        public void check(Partition partition, Set<String> columns) {
            for (PartitionedFile file : files(partition)) {
                List<String> present =
                        RowReader.columnNames(Folder.at(file.toPath().toString()));
                for (String column : columns) {
                    if (!present.contains(column)
                            && !file.toPath()
                                    .toString()
                                    .contains("/" + ExternalCatalogUtils.escapePathName(column) + "=")) {
                        throw ShortlistException.invalid(
                                "The file " + name(file) + " has no column " + Names.quote(column)
                                        + ", which other files of the source have. Write it again with that column, or move it away.");
                    }
                }
            }
        }

        private String name(PartitionedFile file) {
            String url = file.toPath().toString();
            return url.startsWith(root + "/")
                    ? url.substring(root.length() + 1)
                    : file.toPath().getName();
        }

        private static List<PartitionedFile> files(Partition partition) {
            return partition instanceof FilePartition files ? List.of(files.files()) : List.of();
        }
    }
}
