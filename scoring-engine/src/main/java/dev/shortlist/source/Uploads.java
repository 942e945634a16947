package dev.shortlist.source;

import static java.util.Objects.requireNonNull;

import dev.shortlist.catalog.Workspace;
import dev.shortlist.json.Json;
import java.io.InputStream;
import java.util.Optional;
import java.util.UUID;

/** CSV files that users sent, kept in the workspace until {@code prune} finds that no source and no unfinished run needs them. */
public final class Uploads {
    public static final long MAX_BYTES = 1L << 30;
    public static final String DIRECTORY = "uploads";

    private final Workspace workspace;

    Uploads(Workspace workspace) {
        this.workspace = workspace;
    }

    /** A name that no file has. */
    public static String newFile() {
        return DIRECTORY + "/" + UUID.randomUUID() + ".csv";
    }

    public void store(SourceDefinition definition, InputStream content, String source, String uploader) {
        String file = requireNonNull(definition.upload());
        workspace.folder().write(file, content::transferTo);
        workspace
                .catalog()
                .change(handle -> handle.execute(
                        "insert into uploads (file, source, uploader, definition) values (?, ?, ?, ?)",
                        file,
                        source,
                        uploader,
                        Json.write(definition)));
    }

    /** Whether a source is a file that this uploader sent. That is still known once the file is gone. */
    public boolean isFrom(SourceDefinition source, String uploader) {
        return source.upload() != null
                && workspace
                        .catalog()
                        .read(handle -> handle.select(
                                        "select 1 from uploads where file = ? and uploader = ?",
                                        source.upload(),
                                        uploader)
                                .mapTo(Integer.class)
                                .findFirst()
                                .isPresent());
    }

    /** The name of the source that a file was sent for. */
    public Optional<String> sourceOf(String file) {
        return workspace
                .catalog()
                .read(handle -> handle.select("select source from uploads where file = ?", file)
                        .mapTo(String.class)
                        .findOne());
    }

    /** How a file was read when it was sent. That was not kept at first. */
    public Optional<SourceDefinition> definitionOf(String file) {
        return workspace
                .catalog()
                .read(handle -> handle.select(
                                "select definition from uploads where file = ? and definition is not null", file)
                        .mapTo(String.class)
                        .findOne())
                .map(stored -> Json.read(stored, SourceDefinition.class));
    }

    /** Deletes the earlier files of a source that is gone. */
    public void deleteAllOf(String source) {
        workspace
                .catalog()
                .read(handle -> handle.select("select file from uploads where source = ?", source)
                        .mapTo(String.class)
                        .list())
                .forEach(this::deleteIfUnused);
    }

    public void deleteIfUnused(String file) {
        String mention = "%" + file + "%";
        boolean used = workspace
                .catalog()
                .read(handle -> handle.select(
                                "select 1 from definitions where document like ? union all select 1 from runs where status <> 'succeeded' and spec like ?",
                                mention,
                                mention)
                        .mapTo(Integer.class)
                        .findFirst()
                        .isPresent());
        if (!used) {
            workspace.folder().delete(file);
        }
    }
}
