package dev.shortlist.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.shortlist.console.Console;
import dev.shortlist.http.Call;
import dev.shortlist.json.Json;
import dev.shortlist.service.ProblemDocument;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.util.List;

/** Answers every failure of a REST request with a problem document. */
final class Failures {
    private Failures() {}

    static void add(RoutesConfig routes, Console console) {
        routes.exception(
                Exception.class,
                (cause, context) -> new Call(context)
                        .fail(cause, (failure, wording) -> send(context, ProblemDocument.of(failure, wording))));
        routes.exception(HttpResponseException.class, (failure, context) -> {
            if (console.answerUnknownPage(context)) {
                return;
            }
            String message = switch (failure.getStatus()) {
                case 401 ->
                    failure.getMessage()
                            + " This needs a valid token. Send it as Authorization: Bearer TOKEN; an admin makes one with shortlist token add.";
                case 404 -> "There is no such route. The routes are listed at /docs.";
                case 405 -> {
                    String allowed = String.join(", ", failure.getDetails().values());
                    context.header("Allow", allowed);
                    yield "This route takes only " + allowed + ". The routes are listed at /docs.";
                }
                default -> String.valueOf(failure.getMessage());
            };
            send(context, ProblemDocument.of(failure.getStatus(), List.of(message), List.of()));
            new Call(context).drain();
        });
    }

    private static void send(Context context, ProblemDocument problem) {
        int status = problem.status();
        context.status(status)
                .contentType("application/problem+json")
                .result(Json.write(problem).getBytes(UTF_8));
        if (status == 401) {
            context.header("WWW-Authenticate", "Bearer");
        }
    }
}
