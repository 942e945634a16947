package dev.shortlist.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.Caller;
import dev.shortlist.export.Csv;
import dev.shortlist.json.Fields;
import dev.shortlist.json.Json;
import dev.shortlist.rows.RowSource;
import io.javalin.http.Context;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One request and its response, in the terms that routes use. Bodies are read only up to their limits. */
record Call(Context context) {
    static final int MAX_DOCUMENT_BYTES = 1 << 20;
    static final String CALLER = "caller";

    Caller caller() {
        return requireNonNull(context.<Caller>attribute(CALLER));
    }

    String path(String parameter) {
        return context.pathParam(parameter);
    }

    /** The query string as a document; a repeated key is a list. */
    ObjectNode query() {
        ObjectNode query = Json.object();
        context.queryParamMap()
                .forEach((key, values) -> query.set(key, Json.tree(values.size() == 1 ? values.get(0) : values)));
        if (String.valueOf(context.queryString()).matches(".*%(?!\\p{XDigit}{2}).*")) {
            throw ShortlistException.invalid("The query has a bare % sign. Write it as %25, as in top=30%25.");
        }
        return query;
    }

    <T> T query(Function<Fields, T> reader) {
        return Fields.read(query(), "The query", reader);
    }

    JsonNode json() {
        return json(MAX_DOCUMENT_BYTES);
    }

    /** An empty body is an empty document. */
    JsonNode json(int maxBytes) {
        byte[] body = read(maxBytes, InputStream::readAllBytes);
        return body.length == 0 ? Json.object() : Json.parse(body);
    }

    /** What reads a body. */
    interface Reader<T> {
        T read(InputStream body) throws IOException;
    }

    <T> T read(long maxBytes, Reader<T> reader) {
        try {
            return reader.read(body(maxBytes));
        } catch (IOException e) {
            throw ShortlistException.invalid("The body of the request was cut short. Send it again.", e);
        }
    }

    InputStream body(long maxBytes) {
        Supplier<ShortlistException> tooLarge = () -> ShortlistException.tooLarge(
                "The body is larger than the limit of " + (maxBytes >> 20) + " MiB for this request. Send less.");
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

    boolean sendsCsv() {
        return isCsv(context.contentType());
    }

    boolean acceptsCsv() {
        return isCsv(context.header("Accept"));
    }

    void reply(int status, Object document) {
        context.status(status)
                .contentType("application/json")
                .result(Json.write(document).getBytes(UTF_8));
    }

    void replyCsv(String name, RowSource rows) throws IOException {
        context.contentType("text/csv; charset=utf-8")
                .header("Content-Disposition", "attachment; filename=\"" + name + ".csv\"");
        Csv.write(rows, context.outputStream());
    }

    private static boolean isCsv(@Nullable String mediaTypes) {
        return mediaTypes != null && mediaTypes.toLowerCase(Locale.ROOT).contains("text/csv");
    }
}
