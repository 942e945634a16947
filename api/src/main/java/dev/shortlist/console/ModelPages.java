package dev.shortlist.console;

import dev.shortlist.FieldPath;
import dev.shortlist.ShortlistException;
import dev.shortlist.display.Numbers;
import dev.shortlist.registry.ModelDescription;
import dev.shortlist.registry.ModelDetails;
import dev.shortlist.registry.ModelVersion;
import dev.shortlist.registry.Models;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.request.JsonRecords;
import dev.shortlist.request.Requests;
import dev.shortlist.service.ModelService;
import dev.shortlist.service.RecordScoring;
import dev.shortlist.service.Services;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Models: adding a version, choosing the version in use (the champion), and trying a record. */
final class ModelPages {
    private ModelPages() {}

    static void add(Console console, Services services) {
        ModelService models = services.models();
        console.get("/models", view -> view.with("models", view.page(models)).show("models"));
        console.get("/models/{name}", view -> {
            ModelDetails model = models.show(view.caller(), view.path("name"));
            ModelVersion inUse =
                    models.show(view.caller(), model.current().name()).current();
            view.with("model", model)
                    .with("inUse", inUse.version())
                    .with("segments", services.segments().names())
                    .show("model");
        });
        console.post("/models", view -> {
            String name = unused(models, view.asked("name"));
            addVersion(
                    view,
                    models,
                    name,
                    view.call()::modelFile,
                    Requests.ranking(view.query().without("name")));
        });
        console.post(
                "/models/{name}/versions",
                view -> addVersion(
                        view, models, view.path("name"), view.call()::modelFile, Requests.ranking(view.query())));
        console.post("/models/{name}/ranking", view -> {
            String version = view.path("name");
            addVersion(
                    view,
                    models,
                    Models.nameIn(version),
                    () -> models.original(view.caller(), version),
                    Requests.ranking(view.form()));
        });
        console.post("/models/formulas", view -> addFormula(view, services, unused(models, view.field("name"))));
        console.post("/models/{name}/formula", view -> addFormula(view, services, view.path("name")));
        console.removes(models, "/models");
        console.post("/models/{name}/champion", view -> {
            ModelService.Aliased moved =
                    models.alias(view.caller(), view.path("name"), Models.CHAMPION, () -> Requests.alias(view.form()));
            ModelVersion champion = moved.target().current();
            view.go(
                    "/models/" + champion.name(),
                    "Version " + champion.version() + " is the champion, and scores from now on."
                            + (moved.note() == null ? "" : " " + moved.note()));
        });
        console.post("/models/{name}/score", view -> {
            // An input's name can be any text, so its form field is named by position: input_0, input_1 and so on.
            List<String> inputs =
                    inputsOf(models.show(view.caller(), view.path("name")).current());
            RecordScoring.Request record =
                    JsonRecords.of(inputs, i -> view.form().get("input_" + i));
            RecordScoring.Answer answer = services.records()
                    .score(view.caller(), view.path("name"), record)
                    .results()
                    .get(0);
            if (answer instanceof RecordScoring.Rejected rejected) {
                throw ShortlistException.invalid(rejected.error())
                        .at(FieldPath.DOCUMENT.at("input_" + Math.max(0, inputs.indexOf(rejected.field()))), "");
            }
            view.say("The score is " + Numbers.score(((RecordScoring.Scored) answer).score()) + ".");
        });
    }

    private static String unused(ModelService models, String name) {
        if (models.names().contains(name)) {
            throw ShortlistException.conflict(
                            "There is a model of that name. Choose another, or add a version on that model's page.")
                    .at(FieldPath.DOCUMENT.at("name"), "");
        }
        return name;
    }

    private static void addFormula(PageContext view, Services services, String name) {
        ModelService.Upload upload = services.models()
                .addFormula(
                        view.caller(),
                        name,
                        () -> new Requests(services).formula(name, view.form().without("name")));
        Models.Added added = upload.added();
        announce(
                view,
                upload,
                (added.created()
                                ? "This formula is added as version "
                                : "Nothing has changed: this formula is already version ")
                        + added.version().version() + ".");
    }

    private static void addVersion(
            PageContext view,
            ModelService models,
            String name,
            Supplier<byte[]> file,
            Supplier<RankOverrides> ranking) {
        List<String> before = models.names().contains(name)
                ? inputsOf(models.show(view.caller(), name).current())
                : null;
        ModelService.Upload upload = models.add(view.caller(), name, file, ranking);
        Models.Added added = upload.added();
        announce(
                view,
                upload,
                added.created()
                        ? "Version " + added.version().version() + " is added."
                                + (before == null || Set.copyOf(before).equals(Set.copyOf(inputsOf(added.version())))
                                        ? ""
                                        : " Its inputs differ from those of the version that was in use.")
                        : "Nothing has changed: this file with this ranking is version "
                                + added.version().version() + " already.");
    }

    private static void announce(PageContext view, ModelService.Upload upload, String result) {
        view.go(
                "/models/" + upload.added().version(),
                result + (upload.note() == null ? "" : " " + upload.note() + "."));
    }

    private static List<String> inputsOf(ModelVersion version) {
        return version.description().inputs().stream()
                .map(ModelDescription.InputField::name)
                .toList();
    }
}
