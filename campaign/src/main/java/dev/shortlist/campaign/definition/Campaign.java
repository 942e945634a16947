package dev.shortlist.campaign.definition;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.catalog.Ref;
import dev.shortlist.json.Fields;
import dev.shortlist.registry.Models;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.text.Ages;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The rules that turn a run into an audience.
 *
 * @param run a fixed run, in place of the latest of {@code segment} and {@code model}
 * @param top percentages and counts, of which the tightest holds
 * @param per the kept column within each value of which the cut is made
 * @param cells by name, each cell's percentage of those who are not controls
 */
public record Campaign(
        @JsonProperty("segment") @Nullable String segment,
        @JsonProperty("model") @Nullable String model,
        @JsonProperty("run") @Nullable Integer run,
        @JsonProperty("exclude") List<Exclusion> exclude,
        @JsonProperty("contact_cap") @Nullable ContactCap contactCap,
        @JsonProperty("one_per") @Nullable String onePer,
        @JsonProperty("top") List<Portion> top,
        @JsonProperty("min_score") @Nullable Double minScore,
        @JsonProperty("max_score") @Nullable Double maxScore,
        @JsonProperty("budget") @Nullable BigDecimal budget,
        @JsonProperty("cost_per_contact") @Nullable BigDecimal costPerContact,
        @JsonProperty("per") @Nullable String per,
        @JsonProperty("ties") String ties,
        @JsonProperty("control") @Nullable Portion control,
        @JsonProperty("cells") Map<String, Portion> cells,
        @JsonProperty("max_age") String maxAge) {

    /** The cell of those who are selected and not contacted. */
    public static final String CONTROL = "control";

    private static final int MAX_CELLS = 26;

    /** @param segments the names that a segment may have, and {@code models} those that a model may */
    public static Campaign read(Fields fields, Collection<String> segments, Collection<String> models) {
        Map<String, Portion> cells = new LinkedHashMap<>();
        fields.textsByName("cells")
                .forEach((name, share) -> fields.attempt(
                        "cells", () -> cells.put(new Ref("cell", name).checked().name(), Amounts.percentage(share))));
        Campaign campaign = new Campaign(
                fields.checked("segment", name -> Ref.segment(name).requireAmong(segments)),
                fields.checked("model", name -> Ref.model(Models.nameIn(name)).requireAmong(models)),
                fields.integer("run", 1, Integer.MAX_VALUE),
                Exclusion.readAll(fields, segments),
                fields.object("contact_cap", ContactCap::read),
                fields.text("one_per"),
                requireNonNullElse(fields.texts("top"), List.<String>of()).stream()
                        .map(text -> fields.attempt("top", () -> Portion.parsePositive(text)))
                        .filter(Objects::nonNull)
                        .toList(),
                fields.parsed("min_score", text -> Amounts.number(text).doubleValue()),
                fields.parsed("max_score", text -> Amounts.number(text).doubleValue()),
                fields.parsed("budget", Amounts::positive),
                fields.parsed("cost_per_contact", Amounts::positive),
                fields.text("per"),
                requireNonNullElse(fields.text("ties"), "break"),
                fields.parsed("control", Amounts::percentage),
                cells,
                requireNonNullElse(fields.checked("max_age", Ages::parse), "7d"));
        campaign.check(fields);
        return campaign;
    }

    private void check(Fields fields) {
        Predicate<String> given = key -> fields.node(key) != null;
        if (given.test("run")
                ? given.test("segment") || given.test("model")
                : !given.test("segment") || !given.test("model")) {
            fields.problem("give either a segment and a model, or a run.");
        }
        if (given.test("budget") != given.test("cost_per_contact")) {
            fields.problem("budget", "budget and cost_per_contact go together.");
        }
        if (!ties.equals("break") && !ties.equals("include")) {
            fields.problem("ties", "ties is break, for exactly the number asked for, or include.");
        }
        BigDecimal shares = cells.values().stream().map(Portion::amount).reduce(BigDecimal.ZERO, BigDecimal::add);
        if (cells.size() > MAX_CELLS || cells.keySet().stream().anyMatch(CONTROL::equalsIgnoreCase)) {
            fields.problem(
                    "cells",
                    "there can be up to " + MAX_CELLS
                            + " cells, and none named control: set that with the key control.");
        } else if (!cells.isEmpty()
                && cells.size() == fields.nodes("cells").size()
                && shares.compareTo(BigDecimal.valueOf(100)) != 0) {
            fields.problem("cells", "the cells add up to " + shares.toPlainString() + "%. Make it 100%.");
        }
    }

    public boolean includesTies() {
        return ties.equals("include");
    }

    /** The cells of those who are contacted. */
    public List<String> cellNames() {
        return cells.isEmpty() ? List.of("treated") : List.copyOf(cells.keySet());
    }

    /** What contacting so many costs; null if the campaign does not say. */
    public @Nullable BigDecimal costOf(long contacted) {
        return costPerContact == null ? null : costPerContact.multiply(BigDecimal.valueOf(contacted));
    }

    /** How many of so many selected are drawn into the control. */
    public long controlsAmong(long selected) {
        return control == null ? 0 : control.of(selected);
    }
}
