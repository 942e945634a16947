package dev.shortlist.campaign.measure;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run, compared with known outcomes.
 *
 * @param response null if every outcome row is a response
 * @param window null if outcomes of any date count
 * @param against the figures of a second run; {@code overlap} compares the two runs' top lists
 * @param owner the user who asked for the evaluation, if that user uploaded both the customers and the outcomes
 */
@RecordBuilder
public record Evaluation(
        @JsonUnwrapped RunFigures figures,

        @JsonProperty("response") @JsonInclude(ALWAYS) @Nullable
        String response,

        @JsonProperty("window") @JsonInclude(ALWAYS) @Nullable
        WindowCounts window,

        @JsonProperty("treated_where") @JsonInclude(ALWAYS) @Nullable
        String treatedWhere,

        @JsonProperty("value_column") @JsonInclude(ALWAYS) @Nullable
        String valueColumn,

        @JsonProperty("cost") @JsonInclude(ALWAYS) @Nullable Double cost,

        @JsonProperty("response_value") @JsonInclude(ALWAYS) @Nullable
        Double responseValue,

        @JsonProperty("outcomes") OutcomeCounts outcomes,
        @JsonProperty("against") @Nullable RunFigures against,
        @JsonProperty("overlap") @Nullable Overlap overlap,
        @JsonProperty("warnings") List<String> warnings,
        @JsonProperty("owner") @Nullable String owner)
        implements Measurement<Evaluation>, EvaluationBuilder.With {
    /** How the top lists of two runs compare. */
    public record Overlap(
            @JsonProperty("top") String top,
            @JsonProperty("selected") long selected,
            @JsonProperty("selected_against") long selectedAgainst,
            @JsonProperty("both") long both,
            @JsonProperty("share") double share,
            @JsonProperty("responders") long responders,
            @JsonProperty("responders_against") long respondersAgainst) {}

    @Override
    public boolean sumsValues() {
        return valueColumn != null;
    }

    @Override
    public boolean isOwnedBy(String user) {
        return user.equals(owner);
    }

    @Override
    public Evaluation withoutCustomerData() {
        return withFigures(figures.withoutCustomerData())
                .withOutcomes(outcomes.withoutExamples())
                .withAgainst(against == null ? null : against.withoutCustomerData());
    }

    @Override
    public Evaluation brief() {
        return withFigures(figures.brief()).withAgainst(null);
    }
}
