package dev.shortlist.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.base.Ticker;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Frontend;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.export.Csv;
import dev.shortlist.export.Download;
import dev.shortlist.json.Fields;
import dev.shortlist.json.Json;
import dev.shortlist.model.load.PmmlModel;
import dev.shortlist.service.Precondition;
import dev.shortlist.source.Uploads;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.RowSource;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import jakarta.servlet.ServletInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.slf4j.LoggerFactory;

/** One HTTP request and its response, with helpers for routes. Every method that reads the body enforces a size limit. */
public record Call(Context context) {
    private static final int MAX_DOCUMENT_BYTES = 1 << 20;
    private static final long DRAIN_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final Pattern FILE_TYPES =
            Pattern.compile("(?i)text/csv|application/(x-)?gzip|spreadsheetml[.]sheet");
    private static final String CALLER = "caller";
    private static final String PEER = "peer";
    private static final String RETRY_SECONDS = "5";

    public void setPeer(Peer peer) {
        context.attribute(PEER, peer);
    }

    public Peer peer() {
        return requireNonNull(context.<Peer>attribute(PEER));
    }

    public void admit(Caller caller) {
        context.attribute(CALLER, caller);
    }

    /** Refuses a viewer's request unless it only reads. */
    public void refuseAViewersChange() {
        if (!context.method().equals(HandlerType.GET) && !context.method().equals(HandlerType.HEAD)) {
            caller().may().changeOrStartJobs().require();
        }
    }

    /** Returns the caller, or empty if nobody has signed in. */
    public Optional<Caller> findCaller() {
        return Optional.ofNullable(context.attribute(CALLER));
    }

    public Caller caller() {
        return requireNonNull(context.<Caller>attribute(CALLER));
    }

    public String path(String parameter) {
        return context.pathParam(parameter);
    }

    /** The query string as a document; a repeated key is a list. */
    public ObjectNode query() {
        ObjectNode query = Json.object();
        context.queryParamMap()
                .forEach((key, values) -> query.set(key, Json.tree(values.size() == 1 ? values.get(0) : values)));
        if (String.valueOf(context.queryString()).matches(".*%(?!\\p{XDigit}{2}).*")) {
            throw ShortlistException.invalid("The query has a bare % sign. Write it as %25, as in top=30%25.");
        }
        return query;
    }

    public <T> T query(Function<Fields, T> reader) {
        return Fields.read(query(), "The query", reader);
    }

    /** Parses the body as JSON. An empty body gives an empty object. */
    public JsonNode json() {
        byte[] body = bytes(MAX_DOCUMENT_BYTES);
        return body.length == 0 ? Json.object() : Json.parse(body);
    }

    /** Reads the body as text. A caller who has not signed in may send at most 8 KiB, which needs no {@link RequestMemory} reservation. */
    public String text() {
        return new String(
                bytes(context.attribute(CALLER) == null ? RequestMemory.FREE_BYTES : MAX_DOCUMENT_BYTES), UTF_8);
    }

    /** Reads a JSON body as bytes. The memory reservation assumes that at most 1 MiB of the body is parsed into a tree at a time. */
    public byte[] bytes(int maxBytes) {
        byte[] body = read(maxBytes, RequestMemory::costOfJson, InputStream::readAllBytes);
        RequestMemory.Share.of(context).shrinkTo(RequestMemory.costOfJson(body.length));
        return body;
    }

    public byte[] modelFile() {
        return read(PmmlModel.MAX_BYTES, RequestMemory::costOfModel, PmmlModel::read);
    }

    private interface Reader {
        byte[] read(InputStream body) throws IOException;
    }

    /** @param cost maps the body's length to the bytes of heap to reserve for it */
    private byte[] read(long maxBytes, LongUnaryOperator cost, Reader reader) {
        InputStream body = body(maxBytes);
        long length = context.header("Transfer-Encoding") != null
                ? maxBytes
                : context.req().getContentLengthLong();
        if (length > RequestMemory.FREE_BYTES) {
            RequestMemory.Share.of(context).reserve(cost.applyAsLong(length));
        }
        try {
            return reader.read(new PacedBody(body, Ticker.systemTicker()));
        } catch (IOException e) {
            throw ShortlistException.invalid("The body of the request was cut short. Send it again.", e);
        }
    }

    /** Returns the body as a size-limited stream. No memory is reserved, so the caller must not buffer the whole body. */
    public InputStream body(long maxBytes) {
        Supplier<ShortlistException> tooLarge =
                () -> ShortlistException.tooLarge("The body is larger than the limit of "
                        + (maxBytes < 1 << 20 ? (maxBytes >> 10) + " KiB" : (maxBytes >> 20) + " MiB")
                        + " for this request. Send less.");
        if (context.req().getContentLengthLong() > maxBytes) {
            throw tooLarge.get();
        }
        return new FilterInputStream(context.bodyInputStream()) {
            private long count;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
            }

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                int read = in.read(buffer, offset, length);
                count += Math.max(0, read);
                if (count > maxBytes) {
                    throw tooLarge.get();
                }
                return read;
            }
        };
    }

    /** Returns the body as an uploaded data file, which is streamed like {@link #body}. */
    public InputStream upload() {
        return body(Uploads.MAX_BYTES);
    }

    /** Returns the precondition given by the If-Match and If-None-Match headers. */
    public Precondition precondition() {
        String match = context.header("If-Match");
        String noneMatch = context.header("If-None-Match");
        if (match == null) {
            return noneMatch != null && noneMatch.strip().equals("*")
                    ? new Precondition.Absent()
                    : new Precondition.None();
        }
        // A proxy that compresses an answer marks its ETag as weak.
        return match.strip().equals("*")
                ? new Precondition.Present()
                : new Precondition.Version(Splitter.on(',')
                        .trimResults()
                        .splitToList(match.replace("W/", "").replace("\"", "")));
    }

    /** Answers with a definition, whose version is its ETag. */
    public void replyVersioned(int status, Definitions.Entry<?> definition) {
        context.header("ETag", '"' + definition.version() + '"');
        reply(status, definition);
    }

    /** Returns true if the Content-Type is that of a data file: CSV, gzip or an .xlsx spreadsheet. */
    public boolean sendsFile() {
        return FILE_TYPES.matcher(String.valueOf(context.contentType())).find();
    }

    public boolean acceptsCsv() {
        return String.valueOf(context.header("Accept")).toLowerCase(Locale.ROOT).contains("text/csv");
    }

    public void reply(int status, Object document) {
        context.status(status)
                .contentType("application/json")
                .result(Json.write(document).getBytes(UTF_8));
    }

    /** Streams a JSON response, so that the document's rows are never all in memory. */
    public void replyStreamed(Object document) throws IOException {
        Json.write(document, context.contentType("application/json").outputStream());
    }

    public void replyCsv(String name, RowSource rows) throws IOException {
        context.contentType("text/csv; charset=utf-8")
                .header("Content-Disposition", "attachment; filename=\"" + name + ".csv\"");
        Csv.PLAIN.write(rows, context.outputStream());
    }

    /** Adds a Shortlist-Warning header for each warning, for a response whose body is a file. */
    public void warn(List<String> warnings) {
        warnings.forEach(warning -> context.res().addHeader("Shortlist-Warning", warning.replaceAll("[^ -~]", "?")));
    }

    /** Sends an exported list as a file attachment. */
    public void replyFile(String name, Download download) throws IOException {
        context.contentType(download.mediaType())
                .header("Content-Disposition", "attachment; filename=\"" + name + download.extension() + "\"");
        download.copyTo(context.outputStream());
    }

    /** Reports a failure to the client. {@code answer} writes the response, given the failure and a function that words messages for this client. */
    public void fail(Exception cause, BiConsumer<ShortlistException, Function<Message, String>> answer) {
        ShortlistException failure = Spark.explain(cause);
        if (failure.code() == ShortlistException.Code.FAILED) {
            LoggerFactory.getLogger(Call.class)
                    .error("{} {} failed", context.method(), Names.shorten(context.path()), cause);
        }
        if (context.res().isCommitted()) {
            // Part of the response has been sent. Only aborting the connection tells the client it is incomplete.
            ServletContextRequest.getServletContextRequest(context.req())
                    .getServletChannel()
                    .abort(cause);
            return;
        }
        context.res().resetBuffer();
        context.removeHeader("Content-Disposition");
        Caller caller = context.attribute(CALLER);
        if (failure.code() == ShortlistException.Code.BUSY) {
            context.header("Retry-After", RETRY_SECONDS);
        }
        answer.accept(
                failure,
                caller != null
                        ? caller::read
                        : message -> message.shownWith(Message.Clearance.EVERYONE, Frontend.REST::word));
        drain();
    }

    /** Discards the unread body for about 2 seconds at most, because many clients read no response until they have sent their whole body. */
    public void drain() {
        long declared = context.req().getContentLengthLong();
        boolean more = (declared > 0 || context.header("Transfer-Encoding") != null)
                && declared < 2 * Uploads.MAX_BYTES
                && context.header("Expect") == null;
        long deadline = System.nanoTime() + DRAIN_NANOS;
        byte[] ignored = new byte[1 << 16];
        try {
            ServletInputStream body = context.req().getInputStream();
            while (more && System.nanoTime() < deadline) {
                more = body.available() == 0 ? !body.isFinished() && awaitMore(body) : body.read(ignored) >= 0;
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(Call.class).debug("The client has gone", e);
        }
    }

    /** Returns true if more of the body arrives within about 200 ms, so that a client that announces a body and sends none cannot hold the thread. */
    private static boolean awaitMore(InputStream body) throws IOException {
        for (int waited = 0; waited < 200 && body.available() == 0; waited++) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
        return body.available() > 0;
    }
}
