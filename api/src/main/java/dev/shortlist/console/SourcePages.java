package dev.shortlist.console;

import static dev.shortlist.display.Sentences.ifAny;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.Names;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.display.Numbers;
import dev.shortlist.export.Download;
import dev.shortlist.json.Json;
import dev.shortlist.request.DefinitionReader;
import dev.shortlist.request.Requests;
import dev.shortlist.segment.SourcePreview;
import dev.shortlist.service.Precondition;
import dev.shortlist.service.SegmentService;
import dev.shortlist.service.Services;
import dev.shortlist.service.SourceService;
import dev.shortlist.service.Work;
import dev.shortlist.source.UploadCheck;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Sources, and the segments that are defined on them. */
final class SourcePages {
    /** The keys of a source that the warehouse form has controls for. */
    private static final List<String> WAREHOUSE_KEYS =
            List.of("location", "table", "query", "password_env", "key", "entity");

    private SourcePages() {}

    static void add(Console console, Services services) {
        SourceService sources = services.sources();
        SegmentService segments = services.segments();
        console.get("/sources", view -> view.with("sources", view.page(sources)).show("sources"));
        console.get(
                "/sources/{name}",
                view -> view.with("source", sources.show(view.caller(), view.path("name")))
                        .with("refusal", sources.refusal(view.caller(), view.path("name")))
                        .show("source"));
        console.post("/sources", view -> {
            SourceService.Upload upload = uploadOf(view.query(), services);
            announce(view, sources.upload(view.caller(), upload, view.call()::upload), view.asked("name"));
        });
        console.post("/sources/{name}/settings", view -> {
            SourceService.Upload upload = uploadOf(view.form().put("name", view.path("name")), services);
            announce(view, sources.readAgain(view.caller(), upload), view.path("name"));
        });
        console.post("/warehouse-sources", view -> saveWarehouseSource(view, services));
        console.get("/sources/{name}/sample", view -> showSample(view, services));
        console.post("/sources/{name}/count", view -> {
            Work count =
                    new Requests(services).count(view.path("name"), view.form().retain("where"));
            view.with("ofAll", !view.asked("all").isEmpty()).showResult("count", count, SourcePreview.Count.class);
        });
        console.removes(sources, "/sources");

        console.get("/segments", view -> {
            List<String> queryable = sources.names().stream()
                    .filter(name -> sources.mayQuery(view.caller(), name))
                    .toList();
            view.with("segments", view.page(segments))
                    .with("sources", queryable)
                    .show("segments");
        });
        Console.Action page = view -> view.with("segment", segments.show(view.caller(), view.path("name")))
                .with("refusal", segments.refusal(view.caller(), view.path("name")))
                .with("models", services.models().references())
                .with("sources", sources.names())
                .show("segment");
        console.get("/segments/{name}", page);
        console.download(
                "/segments/{name}/dataset",
                view -> view.orShowRefusal(unused -> downloadTrainingSet(view, services), page));
        console.post(
                "/segments",
                view -> view.go(view.save(DefinitionReader.segments(services), view.form()), "The segment is saved."));
        console.removes(segments, "/segments");
    }

    /** When a source is changed, the settings that the form does not show, such as {@code changes}, stay as they were. */
    private static void saveWarehouseSource(PageContext view, Services services) {
        view.may().accessWarehouse().require();
        ObjectNode document = Json.object();
        if (!view.field("version").isEmpty()) {
            document = ((ObjectNode) Json.tree(services.sources()
                            .show(view.caller(), view.field("name"))
                            .definition()))
                    .remove(WAREHOUSE_KEYS);
        }
        view.go(view.save(DefinitionReader.sources(services), document.setAll(view.form())), "The source is saved.");
    }

    private static void downloadTrainingSet(PageContext view, Services services) throws IOException {
        ObjectNode form = view.query();
        Confirmation despiteWarnings = Confirmation.of(Requests.takeConfirm(form));
        try (Download download = new Download(services.engine().folder(), Requests.takeFormat(form))) {
            services.exports()
                    .exportTrainingSet(
                            view.caller(),
                            () -> new Requests(services).trainingSet(view.path("name"), form),
                            despiteWarnings,
                            List.of(download));
            view.call().replyFile("dataset", download);
        }
    }

    private static void showSample(PageContext view, Services services) {
        String source = view.path("name");
        String segment = view.asked("segment");
        view.with(
                "mayChange",
                services.sources().mayQuery(view.caller(), source)
                        && services.segments().refusal(view.caller(), segment).isEmpty());
        view.with(
                "isUpload",
                services.sources().show(view.caller(), source).definition().upload() != null);
        if (!segment.isEmpty()) {
            view.with("segment", services.segments().show(view.caller(), segment));
        }
        view.showResult("sample", new Work.Sample(source), SourcePreview.Sample.class);
    }

    private static SourceService.Upload uploadOf(ObjectNode form, Services services) {
        String name = Form.removeField(form, "name");
        Precondition precondition = PageContext.takePrecondition(form);
        Set<SourceService.Guard> guards = EnumSet.noneOf(SourceService.Guard.class);
        if (!form.has("unscored")) {
            guards.add(SourceService.Guard.SCORABLE);
        }
        if (!Requests.takeConfirm(form)) {
            guards.add(SourceService.Guard.KEEPS_USED_COLUMNS);
        }
        return new SourceService.Upload(name, new Requests(services).upload(name, form), precondition, guards);
    }

    private static void announce(PageContext view, SourceService.Uploaded uploaded, String name) {
        UploadCheck found = uploaded.found();
        view.go(
                "/sources/" + name,
                "The file has " + Numbers.count(found.rows()) + (found.rows() == 1 ? " row." : " rows.")
                        + ifAny(" A run would reject ", found.unreadable(), ", which cannot be read.")
                        + ifAny(" Left out as erased: ", uploaded.erased(), ".")
                        + (uploaded.dropped().isEmpty()
                                ? ""
                                : " It no longer has " + Names.shorten(Names.list(uploaded.dropped())) + "."));
    }
}
