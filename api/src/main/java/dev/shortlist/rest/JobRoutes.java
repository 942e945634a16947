package dev.shortlist.rest;

import static dev.shortlist.rest.Routes.ok;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.Caller;
import dev.shortlist.http.Call;
import dev.shortlist.job.Job;
import dev.shortlist.json.Json;
import dev.shortlist.service.ProblemDocument;
import dev.shortlist.service.Services;
import dev.shortlist.service.Work;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Serves requests that run as jobs. If the job finishes in time, the response is its result. Otherwise the response is
 * 202 with a Location to poll.
 *
 * @param patience how long a request waits for its job
 */
record JobRoutes(Services services, Duration patience) {
    void addTo(Routes routes) {
        routes.get(
                "/api/jobs/{job}",
                ok(call -> status(
                        call.caller(),
                        services.jobs().get(call.caller(), call.path("job")).outcome())));
    }

    /** Returns a route action that submits the request as a job, and responds with the job's result or with 202. */
    Routes.Action doing(Function<Call, Work> request) {
        return call -> {
            long id = services.jobs().submit(call.caller(), request.apply(call));
            Job.Answer answer = services.queue()
                    .awaitAndForget(id, patience)
                    .map(Job.Outcome::orThrow)
                    .orElse(null);
            if (answer == null) {
                call.context().header("Location", "/api/jobs/" + id);
                call.reply(202, status(call.caller(), null));
            } else {
                Optional.ofNullable(answer.path())
                        .ifPresent(path -> call.context().header("Location", "/api/" + path));
                call.reply(answer.created() ? 201 : 200, new RawValue(answer.document()));
            }
        };
    }

    /** Returns a job's status as JSON, together with its result if it succeeded or its error if it failed. */
    private static ObjectNode status(Caller caller, Job.@Nullable Outcome outcome) {
        if (outcome == null) {
            return Json.object().put("status", "running");
        }
        ShortlistException failure = outcome.failure();
        return failure == null
                ? Json.read(outcome.orThrow().document(), ObjectNode.class).put("status", "succeeded")
                : Json.object()
                        .put("status", "failed")
                        .put("error", caller.read(failure.message()))
                        .set("problem", Json.tree(ProblemDocument.of(failure, caller::read)));
    }
}
