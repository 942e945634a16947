package dev.shortlist.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.shortlist.ShortlistException;
import dev.shortlist.jdbc.JdbcTable;
import dev.shortlist.spark.Spark;
import dev.shortlist.workspace.Definitions;
import dev.shortlist.workspace.Folder;
import dev.shortlist.workspace.Ref;
import dev.shortlist.workspace.Workspace;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** The sources of a workspace, and the way from a definition to its rows. */
public final class Sources {
    private static final byte[] PARQUET_MAGIC = "PAR1".getBytes(UTF_8);

    private final Definitions<SourceDefinition> definitions;
    private final Workspace workspace;
    private final Spark spark;

    public Sources(Workspace workspace, Spark spark) {
        this.workspace = workspace;
        this.spark = spark;
        definitions = new Definitions<>(workspace.catalog(), "source", SourceDefinition.class, this::pins);
    }

    public Definitions<SourceDefinition> definitions() {
        return definitions;
    }

    public Uploads uploads() {
        return new Uploads(workspace);
    }

    /** A source as it is defined now. */
    public Source resolve(String name) {
        return resolve(name, definitions.get(name), List.of());
    }

    private Source resolve(String name, SourceDefinition definition, List<String> readers) {
        List<String> path = Stream.concat(readers.stream(), Stream.of(name)).toList();
        if (readers.contains(name)) {
            throw ShortlistException.invalid(
                    "Source " + name + " reads itself: " + String.join(" reads ", path) + ". Break the circle.");
        }
        Set<String> wanted = definition.inputNames();
        List<String> known = wanted.isEmpty()
                ? List.of()
                : Stream.concat(definitions.names().stream(), path.stream())
                        .distinct()
                        .toList();
        return new Source(
                name,
                definition,
                known.stream()
                        .filter(input -> wanted.contains(input.toLowerCase(Locale.ROOT)))
                        .map(input -> resolve(input, path.contains(input) ? definition : definitions.get(input), path))
                        .toList());
    }

    /** A name that is no source now may become one, or be a table of Spark's catalog. */
    private List<Ref> pins(String name, SourceDefinition definition) {
        return Stream.concat(
                        resolve(name, definition, List.of()).inputs().stream()
                                .map(input -> requireNonNull(input.name())),
                        definition.inputNames().stream())
                .map(Ref::source)
                .toList();
    }

    public Table open(Source source) {
        return open(source, new Memory());
    }

    /** For a job that reads all the pieces at once, as far as Spark has room. */
    public Table openWhole(Source source) {
        return open(source, spark.session(), new Memory(), JdbcTable.Use.IN_A_QUERY);
    }

    /** The files and folders that any source reads. */
    public List<Folder> places() {
        return definitions.list().stream()
                .flatMap(entry -> new Source(entry.name(), entry.definition(), List.of()).places().stream())
                .toList();
    }

    public Table open(Source source, Memory memory) {
        return open(source, spark.session(), memory, JdbcTable.Use.ON_ITS_OWN);
    }

    private Table open(Source source, SparkSession session, Memory memory, JdbcTable.Use use) {
        SourceDefinition definition = source.definition();
        Table table;
        try {
            if (definition.isDatabase()) {
                table = JdbcTable.open(source, session, memory, use);
            } else if (definition.location() != null || definition.upload() != null) {
                table = files(source, session);
            } else {
                requireNoTypes(source);
                table = QueryTable.open(
                        source, spark, session, (input, own) -> open(input, own, memory, JdbcTable.Use.IN_A_QUERY));
            }
        } catch (Exception e) {
            throw Spark.explain(e);
        }
        try {
            return table.as(source.definition());
        } catch (RuntimeException e) {
            table.close();
            throw e;
        }
    }

    private Table files(Source source, SparkSession session) {
        SourceDefinition definition = source.definition();
        if (definition.upload() != null) {
            return CsvTable.open(source.title(), workspace.folder().resolve(definition.upload()), definition, session);
        }
        Folder place = Folder.at(requireNonNull(definition.location()));
        if (!place.exists("")) {
            throw ShortlistException.invalid("There is no file or folder " + place + ". Check the path"
                    + (source.name() == null ? "." : " in the location of source " + source.name() + "."));
        }
        Folder.Entry first = place.dataFiles()
                .filter(file -> file.bytes() > 0 || file.path().isEmpty())
                .findFirst()
                .orElseThrow(() -> ShortlistException.invalid("The folder " + place
                        + " holds no data files. Check the path, and that the data has been loaded."));
        byte[] magic = place.io(first.path(), () -> {
            try (InputStream in = place.open(first.path())) {
                return in.readNBytes(PARQUET_MAGIC.length);
            }
        });
        if (!Arrays.equals(magic, PARQUET_MAGIC)) {
            if (place.resolve(first.path()).name().matches("(?i).*\\.(xlsx?|ods|zip|parquet|orc|avro|json)")) {
                throw ShortlistException.invalid("The file " + place.resolve(first.path())
                        + " is neither Parquet nor CSV. Save it as one of those.");
            }
            return CsvTable.open(source.title(), place, definition, session);
        }
        requireNoTypes(source);
        return ParquetTable.open(source.title(), place, session);
    }

    private static void requireNoTypes(Source source) {
        if (source.definition().types() != null) {
            throw ShortlistException.invalid("The types setting is for CSV files and databases, and " + source.title()
                    + " is neither. Leave it out.");
        }
    }
}
