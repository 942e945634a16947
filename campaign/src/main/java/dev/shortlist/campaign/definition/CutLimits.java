package dev.shortlist.campaign.definition;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.json.Fields;
import dev.shortlist.run.rank.Portion;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The limits on how many eligible customers are selected. The tightest limit applies.
 *
 * @param top limits given as percentages or counts, such as 30% or 5000
 * @param per a column stored with the scores, such as region; the limits apply separately for each of its values
 */
public record CutLimits(
        @JsonProperty("top") List<Portion> top,
        @JsonProperty("min_score") @Nullable Double minScore,
        @JsonProperty("max_score") @Nullable Double maxScore,
        @JsonProperty("budget") @Nullable BigDecimal budget,
        @JsonProperty("cost_per_contact") @Nullable BigDecimal costPerContact,
        @JsonProperty("per") @Nullable String per,
        @JsonProperty("ties") String ties) {
    static CutLimits read(Fields fields) {
        CutLimits limits = new CutLimits(
                requireNonNullElse(fields.texts("top"), List.<String>of()).stream()
                        .map(text -> fields.attempt("top", () -> Portion.parsePositive(text)))
                        .filter(Objects::nonNull)
                        .toList(),
                fields.parsed("min_score", text -> Amounts.number(text).doubleValue()),
                fields.parsed("max_score", text -> Amounts.number(text).doubleValue()),
                fields.parsed("budget", Amounts::positive),
                fields.parsed("cost_per_contact", Amounts::positive),
                fields.text("per"),
                requireNonNullElse(fields.text("ties"), "break"));
        if (fields.node("offers") != null) {
            limits.given(fields, "top", "min_score", "max_score", "per", "cost_per_contact", "ties")
                    .forEach(key -> fields.problem(
                            key, key + " does not go with offers. Give each offer a cost and a capacity."));
        } else if (fields.node("model") == null && fields.node("run") == null) {
            limits.given(fields, "min_score", "max_score", "per", "ties")
                    .forEach(key -> fields.problem(
                            key,
                            key + " needs scores, and the campaign has no model. Name a model, or leave out " + key
                                    + "."));
        }
        if (fields.node("offers") == null && fields.node("budget") != null && fields.node("cost_per_contact") == null) {
            fields.problem("budget", "a budget needs a cost_per_contact.");
        }
        if (!limits.ties.equals("break") && !limits.includesTies()) {
            fields.problem(
                    "ties",
                    "ties is break (select exactly the number asked for) or include (also select"
                            + " everyone tied at the cutoff).");
        }
        return limits;
    }

    /** Returns those of the keys that the document sets to something other than their default. */
    private Stream<String> given(Fields fields, String... keys) {
        return Stream.of(keys).filter(key -> switch (key) {
            case "top" -> !top.isEmpty();
            case "ties" -> includesTies();
            default -> fields.node(key) != null;
        });
    }

    /** Returns how many of the eligible customers {@code top} asks for, or Long.MAX_VALUE if {@code top} is empty. */
    public static long wanted(List<Portion> top, long eligible) {
        return top.stream().mapToLong(portion -> portion.of(eligible)).reduce(Long.MAX_VALUE, Math::min);
    }

    public boolean includesTies() {
        return ties.equals("include");
    }

    /** Returns the cost of contacting this many customers, or null if the campaign sets no cost per contact. */
    public @Nullable BigDecimal costOf(long contacted) {
        return costPerContact == null ? null : costPerContact.multiply(BigDecimal.valueOf(contacted));
    }
}
