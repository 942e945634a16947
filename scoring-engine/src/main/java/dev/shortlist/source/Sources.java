package dev.shortlist.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.shortlist.ShortlistException;
import dev.shortlist.spark.Spark;
import dev.shortlist.workspace.Definitions;
import dev.shortlist.workspace.Folder;
import dev.shortlist.workspace.Workspace;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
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
        definitions =
                new Definitions<>(workspace.catalog(), "source", SourceDefinition.class, (name, source) -> List.of());
    }

    public Definitions<SourceDefinition> definitions() {
        return definitions;
    }

    public Uploads uploads() {
        return new Uploads(workspace);
    }

    /** A source as it is defined now. */
    public Source resolve(String name) {
        return new Source(name, definitions.get(name), List.of());
    }

    public Table open(Source source) {
        Table table;
        try {
            table = files(source, spark.session());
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
        if (definition.types() != null) {
            throw ShortlistException.invalid("The types setting is for CSV files, and " + source.title()
                    + " is Parquet, which has its own. Leave it out.");
        }
        return ParquetTable.open(source.title(), place, session);
    }
}
