package dev.shortlist.rest;

import static java.util.stream.Collectors.joining;

import dev.shortlist.source.jdbc.TestDatabase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.example.GroupReadSupport;

/** Searches a workspace as an auditor would, with none of the product's readers. */
public final class StoredBytes {
    private StoredBytes() {}

    /** The files that hold a text: in their bytes, in UTF-16, or in a Parquet file's decoded values. */
    public static List<String> holding(Path workspace, String text) throws IOException {
        List<String> found = new ArrayList<>();
        try (Stream<Path> all = Files.walk(workspace)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                if (contentOf(file).contains(text)) {
                    found.add(workspace.relativize(file).toString());
                }
            }
        }
        return found;
    }

    private static String contentOf(Path file) throws IOException {
        StringBuilder content = new StringBuilder(
                Files.readString(file, StandardCharsets.ISO_8859_1).replace("\0", ""));
        if (file.toString().endsWith(".parquet")
                && content.length() > 4
                && content.toString().endsWith("PAR1")) {
            try (ParquetReader<Group> rows = ParquetReader.builder(
                            new GroupReadSupport(), new org.apache.hadoop.fs.Path(file.toUri()))
                    .build()) {
                for (Group row = rows.read(); row != null; row = rows.read()) {
                    content.append(row);
                }
            }
        }
        return content.toString();
    }

    /** Every row of a catalog on PostgreSQL. */
    static String ofPostgres(TestDatabase database) {
        return database.query("select tablename from pg_tables where schemaname = 'shortlist'").stream()
                .flatMap(table -> database.query("select cast(t as text) from shortlist." + table + " t").stream())
                .collect(joining("\n"));
    }
}
