package dev.shortlist.campaign.measure;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.json.Json;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A release, compared with what its customers did from one day to another.
 *
 * @param provisional whether the day {@code to} is not over yet
 * @param comparable whether there is a control that is like the treated; null if version 0.1.0 made the report
 * @param controlsContacted how many controls another release contacted in those days
 * @param offers null unless the campaign has offers
 * @param payoff null in a report from before costs were reported
 * @param cancelled whether the release has been cancelled or replaced since
 */
public record Report(
        @JsonProperty("release") long release,
        @JsonProperty("campaign") String campaign,
        @JsonProperty("date") LocalDate date,
        @JsonProperty("days") int days,
        @JsonProperty("from") LocalDate from,
        @JsonProperty("to") LocalDate to,
        @JsonProperty("provisional") boolean provisional,

        @JsonProperty("response") @JsonInclude(ALWAYS) @Nullable
        String response,

        @JsonProperty("date_column") String dateColumn,

        @JsonProperty("value_column") @JsonInclude(ALWAYS) @Nullable
        String valueColumn,

        @JsonProperty("summary") String summary,
        @JsonProperty("comparable") @Nullable Boolean comparable,
        @JsonProperty("controls_contacted") long controlsContacted,
        @JsonProperty("cells") List<ArmFigures> cells,
        @JsonProperty("treated") ArmFigures treated,
        @JsonProperty("control") @Nullable ArmFigures control,
        @JsonProperty("outcomes") OutcomeCounts outcomes,
        @JsonProperty("warnings") List<String> warnings,
        @JsonProperty("offers") @Nullable List<OfferReport> offers,
        @JsonUnwrapped @Nullable Payoff payoff,
        @JsonProperty("cancelled") boolean cancelled)
        implements Measurement<Report> {

    public Report {
        payoff = Json.ifPresent(payoff, Payoff::assumptions);
    }

    @Override
    public boolean sumsValues() {
        return valueColumn != null || offers != null;
    }

    @Override
    public boolean isOwnedBy(String user) {
        return false;
    }

    @Override
    public Report withoutCustomerData() {
        return with(outcomes.withoutExamples(), warnings, cancelled);
    }

    /** @param fate what became of the release, to follow "it was" */
    public Report ofCancelledRelease(String fate) {
        return with(
                outcomes,
                Stream.concat(
                                Stream.of("Since this report was made, release " + release + " was " + fate
                                        + ". If its list was not sent, these figures measure nothing."),
                                warnings.stream())
                        .toList(),
                true);
    }

    private Report with(OutcomeCounts counts, List<String> notes, boolean isCancelled) {
        return new Report(
                release,
                campaign,
                date,
                days,
                from,
                to,
                provisional,
                response,
                dateColumn,
                valueColumn,
                summary,
                comparable,
                controlsContacted,
                cells,
                treated,
                control,
                counts,
                notes,
                offers,
                payoff,
                isCancelled);
    }

    @Override
    public Report brief() {
        return this;
    }
}
