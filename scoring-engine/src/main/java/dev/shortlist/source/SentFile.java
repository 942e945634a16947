package dev.shortlist.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteStreams;
import dev.shortlist.ShortlistException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HexFormat;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** An upload as it arrives: CSV, gzipped CSV or a workbook. */
final class SentFile {
    private static final int MAGIC_BYTES = 4;
    private static final int START_BYTES = 64;

    /** Matches the first bytes of a PDF, Parquet, PNG, JPEG, XML, HTML or JSON file. */
    private static final Pattern NO_TABLE = Pattern.compile(
            "%PDF-|PAR1\\x15|\\x89PNG|\\xff\\xd8\\xff|(\\xef\\xbb\\xbf)?\\s*((?i)<(\\?xml|!doctype|html|pmml)|\\{\\s*\"|\\[\\s*\\{)");

    private static final String GZIP = "1f8b";
    private static final String ZIP = "504b0304";
    private static final String OLD_EXCEL = "d0cf11e0";

    private final BufferedInputStream sent;

    /** The first bytes in hex. */
    private final String start;

    SentFile(InputStream content) {
        sent = new BufferedInputStream(content);
        try {
            sent.mark(MAGIC_BYTES);
            start = HexFormat.of().formatHex(sent.readNBytes(MAGIC_BYTES));
            sent.reset();
        } catch (IOException e) {
            throw ShortlistException.from(e);
        }
    }

    boolean isWorkbook() {
        return start.equals(ZIP);
    }

    void writeCsv(SourceDefinition definition, OutputStream out) throws IOException {
        try {
            InputStream csv = switch (start) {
                case ZIP -> fromSheet(definition);
                case OLD_EXCEL ->
                    throw ShortlistException.invalid(
                            "The file is an old .xls, or has a password. Save it as .xlsx without a"
                                    + " password, or as CSV.");
                default -> start.startsWith(GZIP) ? new GZIPInputStream(sent) : sent;
            };
            if (ByteStreams.limit(requireTable(csv), Uploads.MAX_BYTES + 1).transferTo(out) > Uploads.MAX_BYTES) {
                throw ShortlistException.tooLarge("Unpacked, the file is larger than the limit of "
                        + (Uploads.MAX_BYTES >> 20) + " MiB. Send a smaller file.");
            }
        } catch (ZipException | EOFException e) {
            throw start.startsWith(GZIP)
                    ? ShortlistException.invalid("The file is not a whole gzip file. Send it again.", e)
                    : ShortlistException.from(e);
        }
    }

    private static InputStream requireTable(InputStream content) throws IOException {
        InputStream marked = new BufferedInputStream(content);
        marked.mark(START_BYTES);
        if (NO_TABLE.matcher(new String(marked.readNBytes(START_BYTES), ISO_8859_1))
                .lookingAt()) {
            throw ShortlistException.invalid(
                    "The file is not a CSV or Excel table. Save its rows as .csv or .xlsx, under a header that names the columns.");
        }
        marked.reset();
        return marked;
    }

    private InputStream fromSheet(SourceDefinition definition) throws IOException {
        if (!definition.csv().charset().equals(UTF_8)) {
            throw ShortlistException.invalid("The encoding setting does not apply to a spreadsheet. Remove it.");
        }
        return new Spreadsheet("The file", definition).asCsv(sent);
    }
}
