package dev.shortlist.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.ShortlistException;
import dev.shortlist.json.Json;
import dev.shortlist.service.ProblemDocument;
import dev.shortlist.source.Uploads;
import dev.shortlist.spark.Spark;
import dev.shortlist.text.Names;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.slf4j.LoggerFactory;

/** The one place where a failure becomes a response. */
final class Failures {
    private static final long DRAIN_NANOS = TimeUnit.SECONDS.toNanos(2);

    private Failures() {}

    static void add(RoutesConfig routes) {
        routes.exception(Exception.class, Failures::answer);
        routes.exception(
                HttpResponseException.class,
                (failure, context) -> send(
                        context,
                        ProblemDocument.of(
                                failure.getStatus(),
                                List.of(
                                        switch (failure.getStatus()) {
                                            case 401 ->
                                                "This needs a valid token. Send it as Authorization: Bearer TOKEN; an admin makes one with shortlist token add.";
                                            case 404, 405 -> "There is no such route. They are listed at /docs.";
                                            default -> String.valueOf(failure.getMessage());
                                        }))));
    }

    private static void answer(Exception cause, Context context) {
        ShortlistException failure = Spark.explain(cause);
        if (failure.code() == ShortlistException.Code.FAILED) {
            LoggerFactory.getLogger(Failures.class)
                    .error("{} {} failed", context.method(), Names.shorten(context.path()), cause);
        }
        if (context.res().isCommitted()) {
            // Part of a list has gone out. Only a broken connection tells the client that it is not all.
            ServletContextRequest.getServletContextRequest(context.req())
                    .getServletChannel()
                    .abort(cause);
        } else {
            send(context, ProblemDocument.of(failure));
        }
    }

    private static void send(Context context, ObjectNode problem) {
        int status = problem.path("status").asInt();
        context.res().resetBuffer();
        context.removeHeader("Content-Disposition")
                .status(status)
                .contentType("application/problem+json")
                .result(Json.write(problem).getBytes(UTF_8));
        if (status == 401) {
            context.header("WWW-Authenticate", "Bearer");
        }
        if (context.header("Expect") == null) {
            drain(context);
        }
    }

    /** Many clients read no answer until they have sent all their body, so they get a moment to finish. */
    private static void drain(Context context) {
        long deadline = System.nanoTime() + DRAIN_NANOS;
        byte[] ignored = new byte[1 << 16];
        try {
            InputStream body = context.req().getInputStream();
            long declared = context.req().getContentLengthLong();
            boolean more = declared < 2 * Uploads.MAX_BYTES;
            while (more && System.nanoTime() < deadline) {
                more = body.available() == 0
                        ? !context.req().getInputStream().isFinished() && awaitMore(body)
                        : body.read(ignored) >= 0;
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(Failures.class).debug("The client has gone", e);
        }
    }

    /** Whether more of the body comes soon. A client that announced a body and sends none is not waited for. */
    private static boolean awaitMore(InputStream body) throws IOException {
        for (int waited = 0; waited < 200 && body.available() == 0; waited++) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
        return body.available() > 0;
    }
}
