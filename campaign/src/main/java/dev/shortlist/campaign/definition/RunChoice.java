package dev.shortlist.campaign.definition;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.catalog.Ref;
import dev.shortlist.json.Fields;
import dev.shortlist.registry.Models;
import java.util.Collection;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which run's scores a campaign selects from. */
public sealed interface RunChoice {
    /** The latest published run of a model version on a segment. */
    record Latest(
            @JsonProperty("segment") String segment,
            @JsonProperty("model") String model) implements RunChoice {}

    /** One run, whatever is scored after it. */
    record Fixed(@JsonProperty("run") int run) implements RunChoice {}

    @JsonCreator
    static RunChoice of(
            @JsonProperty("segment") @Nullable String segment,
            @JsonProperty("model") @Nullable String model,
            @JsonProperty("run") @Nullable Integer run) {
        return run != null
                ? new Fixed(run)
                : new Latest(requireNonNullElse(segment, ""), requireNonNullElse(model, ""));
    }

    /** @param segments the names that a segment may have, and {@code models} those that a model may */
    static RunChoice read(Fields fields, Collection<String> segments, Collection<String> models) {
        RunChoice choice = of(
                fields.checked("segment", name -> Ref.segment(name).requireAmong(segments)),
                fields.checked("model", name -> Ref.model(Models.nameIn(name)).requireAmong(models)),
                fields.integer("run", 1, Integer.MAX_VALUE));
        Predicate<String> given = key -> fields.node(key) != null;
        if (given.test("run")
                ? given.test("segment") || given.test("model")
                : !given.test("segment") || !given.test("model")) {
            fields.problem("give either a segment and a model, or a run.");
        }
        return choice;
    }
}
