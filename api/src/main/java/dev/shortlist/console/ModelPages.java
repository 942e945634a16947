package dev.shortlist.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.FieldPath;
import dev.shortlist.ShortlistException;
import dev.shortlist.display.Numbers;
import dev.shortlist.json.Fields;
import dev.shortlist.json.Json;
import dev.shortlist.registry.ModelDescription;
import dev.shortlist.registry.ModelDetails;
import dev.shortlist.registry.ModelVersion;
import dev.shortlist.registry.Models;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.request.JsonRecords;
import dev.shortlist.service.ModelService;
import dev.shortlist.service.RecordScoring;
import dev.shortlist.service.Services;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Models: adding a version, choosing the version in use (the champion), and trying a record. */
final class ModelPages {
    private ModelPages() {}

    static void add(Console console, Services services) {
        ModelService models = services.models();
        console.get("/models", view -> view.with("models", view.page(models)).show("models"));
        console.get("/models/{name}", view -> {
            ModelDetails model = models.show(view.caller(), view.path("name"));
            view.with("model", model)
                    .with(
                            "inUse",
                            models.show(view.caller(), model.current().name())
                                    .current()
                                    .version())
                    .with("segments", services.segments().names())
                    .show("model");
        });
        console.post("/models", view -> {
            ObjectNode form = view.query();
            String name = Form.removeField(form, "name");
            if (models.names().contains(name)) {
                throw ShortlistException.conflict(
                                "There is a model of that name. Choose another, or add a version on that model's page.")
                        .at(FieldPath.DOCUMENT.at("name"), "");
            }
            addVersion(view, models, name, view.call()::pmml, form);
        });
        console.post(
                "/models/{name}/versions",
                view -> addVersion(view, models, view.path("name"), view.call()::pmml, view.query()));
        console.post(
                "/models/{name}/ranking",
                view -> addVersion(
                        view,
                        models,
                        Models.nameIn(view.path("name")),
                        () -> models.pmml(view.path("name")),
                        view.form()));
        console.removes(models, "/models");
        console.post(
                "/models/{name}/champion",
                view -> view.go("/models/"
                        + models.alias(view.caller(), view.path("name"), "champion", () -> view.field("version"))
                                .current()
                                .name()));
        console.post("/models/{name}/score", view -> {
            // An input's name can be any text, so its form field is named by position: input_0, input_1 and so on.
            ObjectNode form = view.form();
            List<String> inputs =
                    inputsOf(models.show(view.caller(), view.path("name")).current());
            ObjectNode record = Json.object();
            IntStream.range(0, inputs.size()).forEach(i -> record.set(inputs.get(i), form.get("input_" + i)));
            RecordScoring.Answer answer = services.records()
                    .score(view.caller(), view.path("name"), JsonRecords.of(record))
                    .results()
                    .get(0);
            if (answer instanceof RecordScoring.Rejected rejected) {
                throw ShortlistException.invalid(rejected.error())
                        .at(FieldPath.DOCUMENT.at("input_" + Math.max(0, inputs.indexOf(rejected.field()))), "");
            }
            view.say("The score is " + Numbers.score(((RecordScoring.Scored) answer).score()) + ".");
        });
    }

    private static void addVersion(
            PageContext view, ModelService models, String name, Supplier<byte[]> file, ObjectNode ranking) {
        List<String> before = models.names().contains(name)
                ? inputsOf(models.show(view.caller(), name).current())
                : null;
        Models.Added added = models.add(
                        view.caller(), name, file, () -> Fields.read(ranking, "The model", RankOverrides::read))
                .added();
        view.go(
                "/models/" + added.version(),
                added.created()
                        ? "Version " + added.version().version() + " is added."
                                + (before == null || Set.copyOf(before).equals(Set.copyOf(inputsOf(added.version())))
                                        ? ""
                                        : " Its inputs differ from those of the version that was in use. If it is the wrong file, make that version the champion.")
                        : "Nothing has changed: this file with this ranking is version "
                                + added.version().version() + " already.");
    }

    private static List<String> inputsOf(ModelVersion version) {
        return version.description().inputs().stream()
                .map(ModelDescription.InputField::name)
                .toList();
    }
}
