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

        console.get("/sources", visit -> visit.show("sources", visit.page(sources)));
        console.get(
                "/sources/{name}",
                visit -> visit.show(
                        "source",
                        sources.show(visit.caller(), visit.path("name"))
                                .put("may_change", sources.mayChange(visit.caller(), visit.path("name")))));
        console.post(
                "/sources",
                visit -> upload(visit, sources, Form.take(visit.query(), "name"), new Precondition.Absent()));
        console.post("/sources/{name}", visit -> upload(visit, sources, visit.path("name"), new Precondition.None()));
        console.get("/sources/{name}/sample", visit -> {
            String name = visit.path("name");
            ObjectNode json = jobs.await(() -> sources.sample(visit.caller(), name))
                    .put("may_change", sources.mayChange(visit.caller(), name));
            if (visit.query().has("segment")) {
                json.set(
                        "segment",
                        segments.show(
                                visit.caller(), visit.query().path("segment").asText()));
            }
            visit.show("parts/sample", json);
        });
        console.post(
                "/sources/{name}/count",
                visit -> visit.show(
                        "parts/count",
                        jobs.await(sources.count(
                                visit.caller(),
                                visit.path("name"),
                                () -> visit.form().retain("where")))));

        console.get("/segments", visit -> {
            ObjectNode json = Json.object().set("segments", visit.page(segments));
            visit.show("segments", json.set("sources", visit.all(sources)));
        });
        console.get(
                "/segments/{name}",
                visit -> visit.show(
                        "segment",
                        segments.show(visit.caller(), visit.path("name")).set("models", visit.all(services.models()))));
        console.post("/segments", visit -> visit.save(segments));
    }

    private static void upload(PageContext visit, SourceService sources, String name, Precondition precondition) {
        sources.upload(
                visit.caller(),
                name,
                visit.query().without("name"),
                () -> visit.call().body(Uploads.MAX_BYTES),
                precondition);
        visit.go("/sources/" + name);
    }
}
