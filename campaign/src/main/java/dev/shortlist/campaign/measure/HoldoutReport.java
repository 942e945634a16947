package dev.shortlist.campaign.measure;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.run.rank.Portion;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The effect of all campaigns over a period. It compares a segment's customers who could be contacted, whether or not they were,
 * with its held-out customers.
 *
 * @param shares the holdout percentages that applied during the period
 * @param rest the customers who were never held out, with their uplift over {@code holdout}, the customers who always were
 * @param switched how many customers were held out for only a part of the period, and are in neither group
 * @param comparable whether the segment's held-out share is as expected, within chance
 * @param releases the period's releases that reached the segment; {@code releasesCost} is their total cost
 * @param payoff the return on the contacts with the customers in {@code rest}
 */
@RecordBuilder
public record HoldoutReport(
        @JsonProperty("segment") String segment,
        @JsonUnwrapped ReportPeriod period,
        @JsonProperty("summary") String summary,
        @JsonProperty("shares") List<Portion> shares,
        @JsonProperty("comparable") boolean comparable,
        @JsonProperty("rest") ArmFigures rest,
        @JsonProperty("holdout") ArmFigures holdout,
        @JsonProperty("switched") long switched,
        @JsonProperty("releases") List<Sent> releases,
        @JsonProperty("releases_cost") @Nullable BigDecimal releasesCost,
        @JsonUnwrapped Payoff payoff,
        @JsonProperty("outcomes") OutcomeCounts outcomes,
        @JsonProperty("warnings") List<String> warnings)
        implements Measurement<HoldoutReport>, HoldoutReportBuilder.With {

    /**
     * A release's contacts within the segment.
     *
     * @param cost null if the release's campaign sets no cost
     */
    public record Sent(
            @JsonProperty("release") long release,
            @JsonProperty("campaign") String campaign,
            @JsonProperty("date") LocalDate date,
            @JsonProperty("contacts") long contacts,

            @JsonProperty("cost") @JsonInclude(ALWAYS) @Nullable
            BigDecimal cost) {}

    @Override
    public boolean sumsValues() {
        return period.valueColumn() != null;
    }

    @Override
    public HoldoutReport withoutCustomerData() {
        return withOutcomes(outcomes.withoutExamples());
    }

    public HoldoutReport withCancelled(List<Long> cancelled) {
        Stream<String> notes = cancelled.stream()
                .map(id -> "Release " + id + " has been cancelled since this report counted its cost. Report again.");
        return withWarnings(Stream.concat(notes, warnings.stream()).toList());
    }

    @Override
    public HoldoutReport brief() {
        return this;
    }
}
