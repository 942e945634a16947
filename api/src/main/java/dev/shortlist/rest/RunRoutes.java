package dev.shortlist.rest;

import static dev.shortlist.rest.Routes.Reads.BODY;
import static dev.shortlist.rest.Routes.Reads.QUERY;
import static dev.shortlist.rest.Routes.ok;

import dev.shortlist.http.Call;
import dev.shortlist.json.Fields;
import dev.shortlist.request.Requests;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.store.Run;
import dev.shortlist.service.Page;
import dev.shortlist.service.RunService;
import dev.shortlist.service.RunView;
import dev.shortlist.service.ScoreService;
import dev.shortlist.service.Services;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Runs, with their scores and rejects. */
final class RunRoutes {
    private record ScoresQuery(@Nullable Portion top, Page page) {}

    private RunRoutes() {}

    static void add(Routes routes, Services services, JobRoutes jobs) {
        RunService runs = services.runs();
        ScoreService scores = services.scores();
        Requests requests = new Requests(services);

        BiConsumer<Call, Run> accepted = (call, run) -> {
            call.context().header("Location", "/api/runs/" + run.id());
            call.reply(202, runs.describe(call.caller(), run));
        };
        routes.addKind(runs, "id");
        routes.post(
                "/api/runs",
                call -> {
                    List<Run> queued = runs.queue(call.caller(), requests.runs(call.json()));
                    if (queued.size() == 1) {
                        accepted.accept(call, queued.get(0));
                    } else {
                        List<RunView> views = queued.stream()
                                .map(run -> runs.describe(call.caller(), run))
                                .toList();
                        call.reply(202, new RunView.Several(views));
                    }
                },
                BODY);
        routes.post(
                "/api/runs/{id}/cancel", call -> accepted.accept(call, runs.cancel(call.caller(), call.path("id"))));
        routes.post(
                "/api/runs/{id}/resume",
                call -> accepted.accept(
                        call, runs.requeue(call.caller(), call.path("id"), requests.resume(call.json()))),
                BODY);
        routes.get(
                "/api/runs/{id}/scores",
                call -> {
                    ScoresQuery query = call.query(fields ->
                            new ScoresQuery(fields.parsed("top", Portion::parsePositive), page(call, fields)));
                    if (call.acceptsCsv()) {
                        call.replyCsv("scores", scores.download(call.caller(), call.path("id"), query.top));
                    } else {
                        call.replyStreamed(scores.page(call.caller(), call.path("id"), query.top, query.page));
                    }
                },
                QUERY);
        routes.get(
                "/api/runs/{id}/scores/{key}",
                ok(call -> scores.customer(call.caller(), call.path("id"), call.path("key"))));
        routes.post(
                "/api/runs/{id}/exports",
                jobs.doing(call -> Requests.scoresExport(call.caller(), call.path("id"), call.json())),
                BODY);
        routes.get("/api/runs/{id}/distribution", ok(call -> scores.distribution(call.path("id"))));
        routes.get(
                "/api/runs/{id}/rejects",
                call -> {
                    Page page = call.query(fields -> page(call, fields));
                    if (call.acceptsCsv()) {
                        call.replyCsv("rejects", scores.allRejects(call.caller(), call.path("id")));
                    } else {
                        call.replyStreamed(scores.rejects(call.caller(), call.path("id"), page));
                    }
                },
                QUERY);
    }

    /** Reads the paging parameters. CSV responses are never paged, so a CSV request with an offset or limit is rejected. */
    private static Page page(Call call, Fields query) {
        return call.acceptsCsv() ? Page.ALL : Page.read(query);
    }
}
