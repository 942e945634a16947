package dev.shortlist.campaign.measure;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.json.Json;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A release, compared with what its customers did from one day to another.
 *
 * @param comparable whether there is a control that is like the treated; null if version 0.1.0 made the report
 * @param controlsContacted how many controls another release contacted in those days
 * @param offers null unless the campaign has offers
 * @param payoff null in a report from before costs were reported
 * @param cancelled whether the release has been cancelled or replaced since
 */
@RecordBuilder
public record Report(
        @JsonProperty("release") long release,
        @JsonProperty("campaign") String campaign,
        @JsonProperty("date") LocalDate date,
        @JsonProperty("days") int days,
        @JsonUnwrapped ReportPeriod period,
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
        implements Measurement<Report>, ReportBuilder.With {

    public Report {
        payoff = Json.ifPresent(payoff, Payoff::assumptions);
    }

    @Override
    public boolean sumsValues() {
        return period.valueColumn() != null || offers != null;
    }

    @Override
    public Report withoutCustomerData() {
        return withOutcomes(outcomes.withoutExamples());
    }

    /** @param fate what became of the release, to follow "it was" */
    public Report ofCancelledRelease(String fate) {
        String warning = "Since this report was made, release " + release + " was " + fate
                + ". If its list was not sent, these figures measure nothing.";
        List<String> all = Stream.concat(Stream.of(warning), warnings.stream()).toList();
        return withCancelled(true).withWarnings(all);
    }

    @Override
    public Report brief() {
        return this;
    }
}
