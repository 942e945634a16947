package dev.shortlist.console;

import dev.shortlist.request.DefinitionReader;
import dev.shortlist.request.Requests;
import dev.shortlist.segment.SourcePreview;
import dev.shortlist.service.Precondition;
import dev.shortlist.service.SegmentService;
import dev.shortlist.service.Services;
import dev.shortlist.service.SourceService;
import dev.shortlist.service.Work;
import dev.shortlist.source.Uploads;
import java.util.HashMap;
import java.util.Map;

/** Sources, and the segments that are cut from them. */
final class SourcePages {
    private SourcePages() {}

    static void add(Console console, Services services) {
        Requests requests = new Requests(services);
        SourceService sources = services.sources();
        SegmentService segments = services.segments();

        console.get("/sources", view -> view.show("sources", Map.of("sources", view.page(sources))));
        console.get(
                "/sources/{name}",
                view -> view.show(
                        "source",
                        Map.of(
                                "source",
                                sources.show(view.caller(), view.path("name")),
                                "mayChange",
                                sources.mayChange(view.caller(), view.path("name")))));
        console.post(
                "/sources", view -> upload(view, services, Form.take(view.query(), "name"), new Precondition.Absent()));
        console.post("/sources/{name}", view -> upload(view, services, view.path("name"), new Precondition.None()));
        console.get("/sources/{name}/sample", view -> {
            String name = view.path("name");
            Map<String, Object> page = new HashMap<>(Map.of(
                    "sample",
                    view.await(services.jobs(), new Work.Sample(name), SourcePreview.Sample.class),
                    "mayChange",
                    sources.mayChange(view.caller(), name)));
            if (view.query().has("segment")) {
                page.put(
                        "segment",
                        segments.show(
                                view.caller(), view.query().path("segment").asText()));
            }
            view.show("parts/sample", page);
        });
        console.post(
                "/sources/{name}/count",
                view -> view.show(
                        "parts/count",
                        Map.of(
                                "count",
                                view.await(
                                        services.jobs(),
                                        requests.count(
                                                view.path("name"), view.form().retain("where")),
                                        SourcePreview.Count.class))));

        console.get(
                "/segments",
                view -> view.show("segments", Map.of("segments", view.page(segments), "sources", sources.names())));
        console.get(
                "/segments/{name}",
                view -> view.show(
                        "segment",
                        Map.of(
                                "segment",
                                segments.show(view.caller(), view.path("name")),
                                "models",
                                services.models().names())));
        console.post("/segments", view -> view.save(DefinitionReader.segments(services)));
    }

    private static void upload(PageContext view, Services services, String name, Precondition precondition) {
        services.sources()
                .upload(
                        view.caller(),
                        name,
                        new Requests(services).upload(name, view.query().without("name")),
                        () -> view.call().body(Uploads.MAX_BYTES),
                        precondition);
        view.go("/sources/" + name);
    }
}
