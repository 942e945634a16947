package dev.shortlist.campaign.measure;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Ref;
import dev.shortlist.json.Fields;
import dev.shortlist.segment.Filter;
import dev.shortlist.segment.SegmentDefinition;
import dev.shortlist.source.AsOf;
import dev.shortlist.source.Source;
import java.time.LocalDate;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * A training set as a user asks for it.
 *
 * @param asOf the days as of which the segment is read, in order
 * @param days the length of each day's window of outcomes, which starts on the next day
 */
public record TrainingRequest(String segment, List<LocalDate> asOf, OutcomeRequest measure, int days) {
    private static final int MAX_AS_OF_DAYS = 100;

    public static TrainingRequest read(String segment, Fields fields, Collection<String> sources) {
        List<String> days = requireNonNullElse(fields.texts("as_of"), List.<String>of()).stream()
                .flatMap(Splitter.onPattern("[,\\s]").omitEmptyStrings()::splitToStream)
                .toList();
        if (days.isEmpty() || days.size() > MAX_AS_OF_DAYS) {
            fields.problem("as_of", "as_of needs from 1 to " + MAX_AS_OF_DAYS + " days, such as 2026-06-01.");
        }
        fields.checked("outcomes", name -> Ref.source(name).requireAmong(sources));
        return new TrainingRequest(
                segment,
                days.stream()
                        .limit(MAX_AS_OF_DAYS)
                        .map(day -> fields.attempt("as_of", () -> AsOf.parse(day)))
                        .filter(Objects::nonNull)
                        .distinct()
                        .sorted()
                        .toList(),
                new OutcomeRequest(
                        fields.required("outcomes"),
                        fields.checked("response", Filter::parse),
                        fields.text("date_column"),
                        null,
                        null,
                        null),
                requireNonNullElse(Outcomes.Window.readDays(fields), Outcomes.Window.DEFAULT_DAYS));
    }

    /** Throws if the labels or features of an as-of day would be wrong. Otherwise returns the warnings about the request. */
    List<String> check(SegmentDefinition definition, Source source, LocalDate today) {
        LocalDate latest = Collections.max(asOf);
        if (!latest.isBefore(today.minusDays(days))) {
            throw ShortlistException.invalid("The " + days + " days after " + latest
                    + " are not over yet, so later outcomes would be labelled 0. Choose " + today.minusDays(days + 1L)
                    + " or earlier, or fewer days.");
        }
        if (!AsOf.source(source, latest).equals(AsOf.source(source, today))) {
            return List.of();
        }
        String remedy = " Give the source a query that computes its columns from the rows up to current_date.";
        if (asOf.size() > 1
                && (definition.where() == null
                        || !Filter.parse(definition.where()).readsToday())) {
            throw ShortlistException.invalid("Nothing in segment " + segment
                    + " depends on current_date, so every day would get today's features." + remedy);
        }
        return List.of("The columns of " + source.title()
                + " do not depend on current_date, so they have today's values, which may reveal the outcomes."
                + remedy);
    }
}
