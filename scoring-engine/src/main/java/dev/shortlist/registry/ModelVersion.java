package dev.shortlist.registry;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.json.Json;
import dev.shortlist.model.RankBy;
import dev.shortlist.model.Result;
import dev.shortlist.model.Results;
import dev.shortlist.model.Scorer;
import dev.shortlist.model.load.PmmlModel;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One immutable version of a named model.
 *
 * @param description what was learned of the file when it was added
 */
public record ModelVersion(
        String name, int version, String sha256, RankBy rankBy, ObjectNode description, Instant addedAt) {
    static ObjectNode describe(PmmlModel model, RankBy rankBy) {
        Results results = model.results();
        boolean stated = rankBy.classLabel() != null || rankBy.output() != null;
        Optional<Result> score = stated ? Optional.of(results.resolve(rankBy)) : results.obvious();
        ObjectNode json = Json.object();
        score.or(results::any)
                .map(result -> model.scorer(new Scorer.Request(result, List.of())))
                .ifPresent(scorer -> json.put("engine", scorer.engineName()).put("engine_reason", scorer.reason()));
        json.put("ranks_by", score.map(Result::toString).orElse(null)).put("verified", model.isVerified());
        json.set("classes", Json.tree(results.classes()));
        json.set(
                "outputs",
                Json.tree(results.rankable().stream()
                        .map(Result::toString)
                        .distinct()
                        .toList()));
        json.set(
                "can_keep",
                Json.tree(results.fields().keySet().stream()
                        .map(Result::toString)
                        .distinct()
                        .toList()));
        json.set("inputs", Json.array(model.inputs().stream().map(input -> {
            ObjectNode entry = Json.object()
                    .put("name", input.name())
                    .put("type", input.type().toString());
            if (!input.validValues().isEmpty()) {
                entry.set("valid_values", Json.tree(input.validValues()));
            }
            return input.validRange() == null ? entry : entry.put("valid_range", input.validRange());
        })));
        return json;
    }

    public ObjectNode toJson() {
        ObjectNode json = Json.object()
                .put("name", name)
                .put("version", version)
                .put("sha256", sha256)
                .put("added_at", addedAt.toString())
                .put("class", rankBy.classLabel())
                .put("output", rankBy.output())
                .put("ascending", rankBy.ascending());
        return json.setAll(description);
    }

    @Override
    public String toString() {
        return name + "@" + version;
    }
}
