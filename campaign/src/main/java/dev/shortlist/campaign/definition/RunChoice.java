package dev.shortlist.campaign.definition;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.catalog.Ref;
import dev.shortlist.json.Fields;
import dev.shortlist.registry.Models;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which runs' scores a campaign selects from. */
public sealed interface RunChoice {
    int MAX_OFFERS = 20;

    /** The latest published runs on a segment. */
    sealed interface OfSegment extends RunChoice {
        String segment();
    }

    /** The latest published run of one model version on a segment. */
    record Latest(
            @JsonProperty("segment") String segment,
            @JsonProperty("model") String model) implements OfSegment {}

    /** The latest published run of each offer's model version on a segment. */
    record Offers(
            @JsonProperty("segment") String segment,
            @JsonProperty("offers") Map<String, Offer> offers,
            @JsonProperty("limits") List<SharedLimit> limits)
            implements OfSegment {}

    /** A segment with no model. Its latest run has no scores, and the campaign takes everyone eligible or a random sample. */
    record Unscored(@JsonProperty("segment") String segment) implements OfSegment {}

    /** One run chosen by its number, even if newer runs exist. */
    record Fixed(@JsonProperty("run") int run) implements RunChoice {}

    @JsonCreator
    static RunChoice of(
            @JsonProperty("segment") @Nullable String segment,
            @JsonProperty("model") @Nullable String model,
            @JsonProperty("run") @Nullable Integer run,
            @JsonProperty("offers") @Nullable Map<String, Offer> offers,
            @JsonProperty("limits") @Nullable List<SharedLimit> limits) {
        if (offers != null) {
            return new Offers(requireNonNullElse(segment, ""), offers, requireNonNullElse(limits, List.of()));
        }
        if (run != null) {
            return new Fixed(run);
        }
        return model == null
                ? new Unscored(requireNonNullElse(segment, ""))
                : new Latest(requireNonNullElse(segment, ""), model);
    }

    static RunChoice read(Fields fields, KnownNames known) {
        Predicate<String> given = key -> fields.node(key) != null;
        Set<String> names = fields.nodes("offers").keySet();
        RunChoice choice = of(
                fields.checked("segment", name -> Ref.segment(name).requireAmong(known.segments())),
                fields.checked("model", name -> Ref.model(Models.nameIn(name)).requireAmong(known.models())),
                fields.integer("run", 1, Integer.MAX_VALUE),
                given.test("offers") ? fields.objectsByName("offers", offer -> Offer.read(offer, known)) : null,
                fields.objects("limits", limit -> SharedLimit.read(limit, names)));
        if (Stream.of("model", "offers", "run").filter(given).count() > 1
                || given.test("segment") == given.test("run")) {
            fields.problem(
                    "give either a segment and a model, or a run; or a segment and offers; or a segment alone, for a campaign with no model.");
        } else if (choice instanceof Offers several) {
            names.forEach(name -> fields.attempt("offers", () -> new Ref("offer", name).checked()));
            if (names.isEmpty()) {
                fields.problem("offers", "write them like offers: {bakery: {model: bakery, value: 8, cost: 0.40}}.");
            } else if (names.size() > MAX_OFFERS || several.limits.size() > MAX_OFFERS) {
                fields.problem("offers", "there can be up to " + MAX_OFFERS + " offers, and as many limits.");
            }
            if (several.offers.values().stream()
                            .mapToInt(offer -> offer.exclude().size())
                            .sum()
                    > Exclusion.MAX_IN_A_LIST) {
                fields.problem(
                        "offers",
                        "the offers can have up to " + Exclusion.MAX_IN_A_LIST
                                + " exclusions together. Combine some filters with the operator OR.");
            }
        } else if (given.test("limits")) {
            fields.problem("limits", "limits go with offers. For one model, use top.");
        }
        if (choice instanceof Unscored) {
            // A forgotten value must not turn a campaign into one for everyone.
            Stream.of("model", "offers", "run")
                    .filter(key -> fields.keys().contains(key) && !given.test(key))
                    .forEach(key -> fields.problem(
                            key, key + " is blank. Fill it in, or leave out the key for a campaign with no model."));
        }
        return choice;
    }
}
