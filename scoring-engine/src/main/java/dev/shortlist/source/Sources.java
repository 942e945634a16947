package dev.shortlist.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.shortlist.Message;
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
        List<Source> named = known.stream()
                .filter(input -> wanted.contains(input.toLowerCase(Locale.ROOT)))
                .map(input -> resolve(input, path.contains(input) ? definition : definitions.get(input), path))
                .toList();
        return new Source(
                name,
                definition,
                named.stream().filter(input -> !shadows(input, named)).toList());
    }

    /** SQL ignores letter case. Of two names that it cannot tell apart, an uploaded file is never the one that is meant. */
    private static boolean shadows(Source input, List<Source> inputs) {
        return input.definition().upload() != null
                && inputs.stream()
                        .anyMatch(other -> other.definition().upload() == null
                                && requireNonNull(other.name()).equalsIgnoreCase(input.name()));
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

    /** For a run, which reads it piece by piece. */
    public Table open(Source source) {
        return open(source, spark.session(), JdbcTable.Use.ON_ITS_OWN);
    }

    /** For a run whose last attempt met a database that was being written. */
    public Table openAgain(Source source) {
        return open(source, spark.session(), JdbcTable.Use.AFTER_A_CHANGE);
    }

    /** For a job that reads all the pieces at once, as far as Spark has room. */
    public Table openWhole(Source source) {
        return open(source, spark.session(), JdbcTable.Use.IN_A_QUERY);
    }

    /** The files and folders that any source reads. */
    public List<Folder> places() {
        return Stream.concat(
                        Stream.of(workspace.folder().resolve(Uploads.DIRECTORY)),
                        definitions.list().stream()
                                .flatMap(entry ->
                                        new Source(entry.name(), entry.definition(), List.of()).places().stream()))
                .toList();
    }

    /** Whether some source's SQL reads a table of this name, in any letter case. */
    public boolean isNamedInSql(String name) {
        return definitions.list().stream()
                .anyMatch(entry -> entry.definition().inputNames().contains(name.toLowerCase(Locale.ROOT)));
    }

    private Table open(Source source, SparkSession session, JdbcTable.Use use) {
        SourceDefinition definition = source.definition();
        Table table;
        try {
            if (definition.isDatabase()) {
                table = JdbcTable.open(source, session, use);
            } else if (definition.location() != null || definition.upload() != null) {
                table = files(source, session);
            } else {
                requireNoTypes(source);
                table = QueryTable.open(
                        source, spark, session, (input, own) -> open(input, own, JdbcTable.Use.IN_A_QUERY));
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
            return CsvTable.open(
                    SourceFiles.list(source.title(), workspace.folder().resolve(definition.upload())),
                    definition,
                    session);
        }
        Folder place = Folder.at(requireNonNull(definition.location()));
        if (!place.exists("")) {
            throw ShortlistException.invalid(Message.of("There is no file or folder ")
                    .thenServerDetail(place)
                    .then(". Check the path"
                            + (source.name() == null ? "." : " in the location of source " + source.name() + ".")));
        }
        SourceFiles listing = SourceFiles.list(source.title(), place);
        TableFormats.refuse(listing);
        if (listing.files().isEmpty()) {
            throw ShortlistException.invalid(Message.of("The folder ")
                    .thenServerDetail(place)
                    .then(" holds no data files. Check the path, and that the data has been loaded."));
        }
        SourceFiles.DataFile first = listing.first();
        byte[] magic = place.io(first.path(), () -> {
            try (InputStream in = place.open(first.path())) {
                return in.readNBytes(PARQUET_MAGIC.length);
            }
        });
        if (!Arrays.equals(magic, PARQUET_MAGIC)) {
            if (first.location().name().matches("(?i).*\\.(xlsx?|ods|zip|parquet|orc|avro|json)")) {
                throw ShortlistException.invalid(Message.of("The file ")
                        .thenServerDetail(first.location())
                        .then(" is neither Parquet nor CSV. Save it as one of those."));
            }
            return CsvTable.open(listing, definition, session);
        }
        requireNoTypes(source);
        return ParquetTable.open(listing, session);
    }

    private static void requireNoTypes(Source source) {
        if (source.definition().types() != null) {
            throw ShortlistException.invalid("The types setting is for CSV files and databases, and " + source.title()
                    + " is neither. Leave it out.");
        }
    }
}
