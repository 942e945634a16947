package dev.shortlist.campaign.measure;

import static java.util.Objects.requireNonNullElse;

import dev.shortlist.campaign.definition.Amounts;
import dev.shortlist.catalog.Ref;
import dev.shortlist.json.Fields;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.segment.Filter;
import java.util.Collection;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What to compare a run with.
 *
 * @param value the column that says what each response brought
 * @param responseValue a fixed value for every response, used instead of that column
 * @param against another run of the same segment; {@code top} is the size of the two top lists to compare
 */
public record EvaluationRequest(
        String outcomes,
        String response,
        @Nullable String treated,
        @Nullable String value,
        @Nullable Double cost,
        @Nullable Double responseValue,
        @Nullable Integer against,
        Portion top) {

    public static EvaluationRequest read(Fields fields, Collection<String> sources) {
        fields.checked("outcomes", name -> Ref.source(name).requireAmong(sources));
        fields.checked("response", Filter::parse);
        Predicate<String> given = key -> fields.node(key) != null;
        if (given.test("cost") ? !given.test("response_value") && !given.test("value") : given.test("response_value")) {
            fields.problem(
                    "profit needs the cost of a contact (cost), and the value of a response (response_value) or its column (value).");
        }
        return new EvaluationRequest(
                fields.required("outcomes"),
                fields.required("response"),
                fields.checked("treated", Filter::parse),
                fields.text("value"),
                fields.parsed("cost", text -> Amounts.positive(text).doubleValue()),
                fields.parsed("response_value", text -> Amounts.positive(text).doubleValue()),
                fields.integer("against", 1, Integer.MAX_VALUE),
                requireNonNullElse(fields.parsed("top", Portion::parsePositive), Portion.parse("30%")));
    }

    Prices prices(@Nullable Long lastInTrial) {
        return new Prices(requireNonNullElse(cost, 0.0), responseValue, lastInTrial);
    }
}
