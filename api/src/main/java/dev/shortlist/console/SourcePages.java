package dev.shortlist.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.http.Jobs;
import dev.shortlist.json.Json;
import dev.shortlist.service.Precondition;
import dev.shortlist.service.SegmentService;
import dev.shortlist.service.Services;
import dev.shortlist.service.SourceService;
import dev.shortlist.source.Uploads;

/** Sources, and the segments that are cut from them. */
final class SourcePages {
    private SourcePages() {}

    static void add(Console console, Services services, Jobs jobs) {
        SourceService sources = services.sources();
        SegmentService segments = services.segments();

        console.get("/sources", view -> view.show("sources", view.page(sources)));
        console.get(
                "/sources/{name}",
                view -> view.show(
                        "source",
                        sources.show(view.caller(), view.path("name"))
                                .put("may_change", sources.mayChange(view.caller(), view.path("name")))));
        console.post(
                "/sources", view -> upload(view, sources, Form.take(view.query(), "name"), new Precondition.Absent()));
        console.post("/sources/{name}", view -> upload(view, sources, view.path("name"), new Precondition.None()));
        console.get("/sources/{name}/sample", view -> {
            String name = view.path("name");
            ObjectNode json = jobs.await(() -> sources.sample(view.caller(), name))
                    .put("may_change", sources.mayChange(view.caller(), name));
            if (view.query().has("segment")) {
                json.set(
                        "segment",
                        segments.show(
                                view.caller(), view.query().path("segment").asText()));
            }
            view.show("parts/sample", json);
        });
        console.post(
                "/sources/{name}/count",
                view -> view.show(
                        "parts/count",
                        jobs.await(sources.count(
                                view.caller(),
                                view.path("name"),
                                () -> view.form().retain("where")))));

        console.get("/segments", view -> {
            ObjectNode json = Json.object().set("segments", view.page(segments));
            view.show("segments", json.set("sources", view.all(sources)));
        });
        console.get(
                "/segments/{name}",
                view -> view.show(
                        "segment",
                        segments.show(view.caller(), view.path("name")).set("models", view.all(services.models()))));
        console.post("/segments", view -> view.save(segments));
    }

    private static void upload(PageContext view, SourceService sources, String name, Precondition precondition) {
        sources.upload(
                view.caller(),
                name,
                view.query().without("name"),
                () -> view.call().body(Uploads.MAX_BYTES),
                precondition);
        view.go("/sources/" + name);
    }
}
