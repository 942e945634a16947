package dev.shortlist.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.FieldPath;
import dev.shortlist.ShortlistException;
import dev.shortlist.json.Fields;
import dev.shortlist.json.Json;
import dev.shortlist.registry.ModelDescription;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.request.JsonRecords;
import dev.shortlist.service.ModelService;
import dev.shortlist.service.RecordScoring;
import dev.shortlist.service.Services;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Models: adding a version, moving the champion, and trying a record. */
final class ModelPages {
    private ModelPages() {}

    static void add(Console console, Services services) {
        ModelService models = services.models();
        console.get("/models", view -> view.show("models", Map.of("models", view.page(models))));
        console.get(
                "/models/{name}",
                view -> view.show("model", Map.of("model", models.show(view.caller(), view.path("name")))));
        console.post("/models", view -> {
            ObjectNode form = view.query();
            String name = Form.take(form, "name");
            view.go("/models/"
                    + models.add(
                                    view.caller(),
                                    name,
                                    view.call()::pmml,
                                    () -> Fields.read(form, "The model", RankOverrides::read))
                            .added()
                            .version());
        });
        console.post(
                "/models/{name}/champion",
                view -> view.go("/models/"
                        + models.alias(
                                        view.caller(),
                                        view.path("name"),
                                        "champion",
                                        () -> view.form().path("version").asText())
                                .current()
                                .name()));
        console.post("/models/{name}/score", view -> {
            // An input's name can be any text, so its field goes by its position.
            ObjectNode form = view.form();
            List<String> inputs =
                    models.show(view.caller(), view.path("name")).current().description().inputs().stream()
                            .map(ModelDescription.InputField::name)
                            .toList();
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
            view.say("The score is " + ((RecordScoring.Scored) answer).score() + ".");
        });
    }
}
