package dev.shortlist.source;

import static java.util.Objects.requireNonNull;

import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.json.Json;
import dev.shortlist.storage.Folder;
import dev.shortlist.text.TextFormat;
import java.io.InputStream;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/**
 * Files that users sent, kept as plain CSV in the workspace until {@code prune} finds that no source and no unfinished
 * run needs them.
 */
public record Uploads(Catalog catalog, Folder folder) {
    public static final long MAX_BYTES = 1L << 30;
    public static final String DIRECTORY = "uploads";

    /** How a stored file differs from the one that was sent. */
    private record Lineage(boolean fromWorkbook, boolean shortened) {}

    /** Returns a new, unique path for an upload. */
    public static String newFile() {
        return DIRECTORY + "/" + UUID.randomUUID() + ".csv";
    }

    /**
     * Writes a file to the workspace: unpacked if it is gzipped, and converted if it is a spreadsheet. An erasure can
     * then take lines out of it.
     */
    public void write(SourceDefinition definition, InputStream content) {
        write(definition, new SentFile(content));
    }

    private void write(SourceDefinition definition, SentFile sent) {
        folder.write(requireNonNull(definition.upload()), out -> sent.writeCsv(definition, out));
    }

    public void store(SourceDefinition definition, InputStream content, String source, String uploader) {
        SentFile sent = new SentFile(content);
        write(definition, sent);
        register(definition, source, uploader, new Lineage(sent.isWorkbook(), false));
    }

    /**
     * Copies a source's uploaded file, so that the copy can be read with other settings.
     *
     * @param editor the user to record as the uploader if the original uploader is unknown
     */
    public void copy(SourceDefinition from, SourceDefinition to, String source, String editor) {
        String file = requireNonNull(from.upload());
        folder.write(requireNonNull(to.upload()), out -> folder.copy(file, out));
        // The lineage is read after the copy, since an erasure may have shortened the file meanwhile.
        Lineage lineage = lineageOf(file);
        if (lineage.shortened && !from.identifiesAlike(to)) {
            throw ShortlistException.invalid(
                    "Rows of erased customers were removed from this file using its current key. Under another key or"
                            + " entity, those rows may belong to other people. To change the key or entity,"
                            + " replace the file.");
        } else if (lineage.fromWorkbook && !convertsAlike(from, to)) {
            throw ShortlistException.invalid(
                    "The workbook is kept as the text of one sheet, written with its encoding, separator and decimal mark. To change those or the sheet, replace the file.");
        }
        register(to, source, uploaderOf(file).orElse(editor), lineage);
    }

    private static boolean convertsAlike(SourceDefinition one, SourceDefinition other) {
        return one.csv().charset().equals(other.csv().charset())
                && Objects.equals(one.csv().separator(), other.csv().separator())
                && Objects.equals(one.csv().sheet(), other.csv().sheet())
                && one.values().textFormat(TextFormat.CSV).decimal()
                        == other.values().textFormat(TextFormat.CSV).decimal();
    }

    private Lineage lineageOf(String file) {
        return catalog.first(Lineage.class, "select from_workbook, shortened from uploads where file = ?", file)
                .orElse(new Lineage(false, false));
    }

    private void register(SourceDefinition definition, String source, String uploader, Lineage lineage) {
        catalog.execute(
                "insert into uploads (file, source, uploader, definition, from_workbook, shortened) values (?, ?, ?, ?, ?, ?)",
                definition.upload(),
                source,
                uploader,
                Json.write(definition),
                lineage.fromWorkbook ? 1 : 0,
                lineage.shortened ? 1 : 0);
    }

    /** Notes that rows of erased customers have been taken out of a file. */
    public void markShortened(String file) {
        catalog.execute("update uploads set shortened = 1 where file = ?", file);
    }

    /** Clears the stored settings of a source's earlier uploads, which named a wrong key, so that they are searched with the current settings. */
    public void forgetEarlierSettings(String source, SourceDefinition now) {
        catalog.execute("update uploads set definition = null where source = ? and file <> ?", source, now.upload());
    }

    /** Whether a source is a file that this uploader sent. The answer is still known after the file has been deleted. */
    public boolean isFrom(SourceDefinition source, String uploader) {
        return source.upload() != null && uploaderOf(source.upload()).equals(Optional.of(uploader));
    }

    private Optional<String> uploaderOf(String file) {
        return catalog.first(String.class, "select uploader from uploads where file = ?", file);
    }

    /** The name of the source that a file was sent for. */
    public Optional<String> sourceOf(String file) {
        return catalog.first(String.class, "select source from uploads where file = ?", file);
    }

    /** Returns the definition that a file was uploaded with; empty if that is unknown or has been cleared. */
    public Optional<SourceDefinition> definitionOf(String file) {
        return catalog.first(
                        String.class, "select definition from uploads where file = ? and definition is not null", file)
                .map(stored -> Json.read(stored, SourceDefinition.class));
    }

    /** Deletes a source's uploaded files, except those that a definition or an unfinished run still uses. */
    public void deleteAllOf(String source) {
        catalog.list(String.class, "select file from uploads where source = ?", source)
                .forEach(this::deleteIfUnused);
    }

    public void deleteIfUnused(String file) {
        String mention = "%" + file + "%";
        boolean used = catalog.exists(
                "select 1 from definitions where document like ? union all select 1 from runs where status <> 'succeeded' and spec like ?",
                mention,
                mention);
        if (!used) {
            folder.delete(file);
        }
    }
}
