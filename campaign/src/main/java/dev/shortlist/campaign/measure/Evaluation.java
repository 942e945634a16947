package dev.shortlist.campaign.measure;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;
import static dev.shortlist.Texts.formatted;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.Names;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.LocalDate;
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
        Window window,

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
    /** The days on which an outcome counts, and how many outcome rows are dated before and after them. */
    public record Window(
            @JsonProperty("from") LocalDate from,
            @JsonProperty("to") LocalDate to,
            @JsonProperty("date_column") String dateColumn,
            @JsonProperty("rows_before") long rowsBefore,
            @JsonProperty("rows_after") long rowsAfter) {
        public String sentence() {
            return formatted(
                    "An outcome counts if its %s is from %s to %s. Rows left out: %,d before that window, and %,d after it.",
                    Names.quote(dateColumn), from, to, rowsBefore, rowsAfter);
        }
    }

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
