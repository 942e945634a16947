package dev.shortlist.campaign.definition;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.primitives.Doubles;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Ref;
import dev.shortlist.json.Fields;
import dev.shortlist.registry.Models;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.segment.Filter;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One of the offers that compete for a campaign's customers. Its expected profit is the score times the value, less the cost.
 *
 * @param value what a response is worth: a number, or an expression over the columns stored with the scores
 * @param cost the cost of one contact
 * @param capacity the most customers who may be sent the offer, as a count or a percentage of the eligible customers
 * @param exclude the exclusions that apply to this offer only
 * @param channel null if the offer goes out by its campaign's channel
 * @param layout the layout of the offer's own files, in place of the campaign's; null to use the campaign's
 */
public record Offer(
        @JsonProperty("model") String model,
        @JsonProperty("value") String value,
        @JsonProperty("cost") @Nullable BigDecimal cost,
        @JsonProperty("capacity") @Nullable Portion capacity,
        @JsonProperty("exclude") List<Exclusion> exclude,
        @JsonProperty("channel") @Nullable Channel channel,
        @JsonProperty("layout") @Nullable Layout layout) {
    private static final int MAX_COST_DECIMALS = 6;

    static Offer read(Fields fields, KnownNames known) {
        fields.checked("model", name -> Ref.model(Models.nameIn(name)).requireAmong(known.models()));
        fields.checked("value", text -> {
            if (Doubles.tryParse(text) != null) {
                Amounts.positive(text);
            } else {
                Filter.parse(
                        text, "value", "Write a number like 8.50, and a column's name with spaces in `backticks`.");
            }
        });
        return new Offer(
                fields.required("model"),
                fields.required("value").strip(),
                fields.parsed("cost", Offer::parseCost),
                fields.parsed("capacity", Portion::parse),
                Exclusion.readAll(fields, known),
                Channel.read(fields),
                fields.object("layout", layout -> Layout.read(layout, known)));
    }

    /** Returns the value of a response if it is a plain number, or null if it is an expression over columns. */
    public @Nullable Double constantValue() {
        return Doubles.tryParse(value);
    }

    public BigDecimal costOrZero() {
        return requireNonNullElse(cost, BigDecimal.ZERO);
    }

    private static BigDecimal parseCost(String text) {
        BigDecimal cost = Amounts.number(text);
        if (cost.signum() < 0 || cost.scale() > MAX_COST_DECIMALS) {
            throw ShortlistException.invalid("it must be zero or more, with up to " + MAX_COST_DECIMALS + " decimals.");
        }
        return cost;
    }
}
