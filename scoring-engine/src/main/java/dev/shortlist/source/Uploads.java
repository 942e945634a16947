package dev.shortlist.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteStreams;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.json.Json;
import dev.shortlist.text.TextFormat;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/**
 * Files that users sent, kept as plain CSV in the workspace until {@code prune} finds that no source and no unfinished
 * run needs them.
 */
public final class Uploads {
    public static final long MAX_BYTES = 1L << 30;
    public static final String DIRECTORY = "uploads";

    private static final int MAGIC_BYTES = 4;
    private static final int START_BYTES = 64;

    /** The starts of PDF, Parquet, PNG, JPEG, XML, HTML and JSON. */
    private static final Pattern NO_TABLE = Pattern.compile(
            "%PDF-|PAR1\\x15|\\x89PNG|\\xff\\xd8\\xff|(\\xef\\xbb\\xbf)?\\s*((?i)<(\\?xml|!doctype|html|pmml)|\\{\\s*\"|\\[\\s*\\{)");

    private static final String GZIP = "1f8b";
    private static final String ZIP = "504b0304";
    private static final String OLD_EXCEL = "d0cf11e0";

    /** How a stored file differs from the one that was sent. */
    private record Lineage(boolean fromWorkbook, boolean shortened) {}

    private final Workspace workspace;

    Uploads(Workspace workspace) {
        this.workspace = workspace;
    }

    /** A name that no file has. */
    public static String newFile() {
        return DIRECTORY + "/" + UUID.randomUUID() + ".csv";
    }

    /**
     * Writes a file to the workspace: unpacked if it is gzipped, and converted if it is a spreadsheet. An erasure can
     * then take lines out of it.
     */
    public void write(SourceDefinition definition, InputStream content) {
        BufferedInputStream sent = new BufferedInputStream(content);
        String start = startOf(sent);
        workspace.folder().write(requireNonNull(definition.upload()), out -> {
            try {
                InputStream csv = switch (start) {
                    case ZIP -> fromSheet(definition, sent);
                    case OLD_EXCEL ->
                        throw ShortlistException.invalid(
                                "The file is an old .xls, or has a password. Save it as .xlsx with none, or as CSV.");
                    default -> start.startsWith(GZIP) ? new GZIPInputStream(sent) : sent;
                };
                if (ByteStreams.limit(requireTable(csv), MAX_BYTES + 1).transferTo(out) > MAX_BYTES) {
                    throw ShortlistException.tooLarge(
                            "Unpacked, the file is larger than the limit of " + (MAX_BYTES >> 20) + " MiB. Send less.");
                }
            } catch (ZipException | EOFException e) {
                throw start.startsWith(GZIP)
                        ? ShortlistException.invalid("The file is not a whole gzip file. Send it again.", e)
                        : ShortlistException.from(e);
            }
        });
    }

    /** The first bytes in hex. They stay unread. */
    private static String startOf(BufferedInputStream sent) {
        try {
            sent.mark(MAGIC_BYTES);
            byte[] start = sent.readNBytes(MAGIC_BYTES);
            sent.reset();
            return HexFormat.of().formatHex(start);
        } catch (IOException e) {
            throw ShortlistException.from(e);
        }
    }

    private static InputStream requireTable(InputStream content) throws IOException {
        InputStream marked = new BufferedInputStream(content);
        marked.mark(START_BYTES);
        if (NO_TABLE.matcher(new String(marked.readNBytes(START_BYTES), ISO_8859_1))
                .lookingAt()) {
            throw ShortlistException.invalid(
                    "The file is no CSV or Excel table. Save its rows as .csv or .xlsx, under a header that names the columns.");
        }
        marked.reset();
        return marked;
    }

    private static InputStream fromSheet(SourceDefinition definition, InputStream sent) throws IOException {
        if (!definition.csv().charset().equals(UTF_8)) {
            throw ShortlistException.invalid("A spreadsheet knows its own encoding. Leave that setting out.");
        }
        return new Spreadsheet("The file", definition).asCsv(sent);
    }

    public void store(SourceDefinition definition, InputStream content, String source, String uploader) {
        BufferedInputStream sent = new BufferedInputStream(content);
        boolean fromWorkbook = startOf(sent).equals(ZIP);
        write(definition, sent);
        register(definition, source, uploader, new Lineage(fromWorkbook, false));
    }

    /**
     * Stores a source's file again, to be read with other settings.
     *
     * @param editor counts as its uploader if none is known
     */
    public void copy(SourceDefinition from, SourceDefinition to, String source, String editor) {
        String file = requireNonNull(from.upload());
        workspace.folder().write(requireNonNull(to.upload()), out -> {
            try (InputStream content = workspace.folder().open(file)) {
                content.transferTo(out);
            }
        });
        // Asked after copying, since an erasure may have shortened the file meanwhile.
        Lineage lineage = lineageOf(file);
        if (lineage.shortened && !from.identifiesAlike(to)) {
            throw ShortlistException.invalid(
                    "Rows of erased customers were taken out of this file by its key. Under another key or entity they may be other people's, so replace the file.");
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
        return workspace
                .catalog()
                .read(handle -> handle.select("select from_workbook, shortened from uploads where file = ?", file)
                        .map((row, context) ->
                                new Lineage(row.getInt("from_workbook") == 1, row.getInt("shortened") == 1))
                        .findOne())
                .orElse(new Lineage(false, false));
    }

    private void register(SourceDefinition definition, String source, String uploader, Lineage lineage) {
        workspace
                .catalog()
                .change(handle -> handle.execute(
                        "insert into uploads (file, source, uploader, definition, from_workbook, shortened) values (?, ?, ?, ?, ?, ?)",
                        definition.upload(),
                        source,
                        uploader,
                        Json.write(definition),
                        lineage.fromWorkbook ? 1 : 0,
                        lineage.shortened ? 1 : 0));
    }

    /** Notes that rows of erased customers have been taken out of a file. */
    public void markShortened(String file) {
        workspace.catalog().change(handle -> handle.execute("update uploads set shortened = 1 where file = ?", file));
    }

    /** Has the earlier files of a source searched with the settings that it has now, since theirs named a wrong key. */
    public void forgetEarlierSettings(String source, SourceDefinition now) {
        workspace
                .catalog()
                .change(handle -> handle.execute(
                        "update uploads set definition = null where source = ? and file <> ?", source, now.upload()));
    }

    /** Whether a source is a file that this uploader sent. That is still known once the file is gone. */
    public boolean isFrom(SourceDefinition source, String uploader) {
        return source.upload() != null && uploaderOf(source.upload()).equals(Optional.of(uploader));
    }

    private Optional<String> uploaderOf(String file) {
        return workspace
                .catalog()
                .read(handle -> handle.select("select uploader from uploads where file = ?", file)
                        .mapTo(String.class)
                        .findOne());
    }

    /** The name of the source that a file was sent for. */
    public Optional<String> sourceOf(String file) {
        return workspace
                .catalog()
                .read(handle -> handle.select("select source from uploads where file = ?", file)
                        .mapTo(String.class)
                        .findOne());
    }

    /** How a file was read when it was sent, if that is known and still holds. */
    public Optional<SourceDefinition> definitionOf(String file) {
        return workspace
                .catalog()
                .read(handle -> handle.select(
                                "select definition from uploads where file = ? and definition is not null", file)
                        .mapTo(String.class)
                        .findOne())
                .map(stored -> Json.read(stored, SourceDefinition.class));
    }

    /** Deletes the files of a source that nothing reads any more. */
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
