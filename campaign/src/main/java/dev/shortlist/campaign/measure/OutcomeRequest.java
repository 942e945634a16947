package dev.shortlist.campaign.measure;

import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.Amounts;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Fields;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.segment.Filter;
import dev.shortlist.source.Table;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The outcomes that a report reads, and its assumptions about margin and cost.
 *
 * @param response the filter that marks a response; null if every row in the window is a response
 * @param margin the share of revenue that is profit before the contacts are paid
 * @param cost the cost of one contact, which overrides the campaigns' own costs
 */
public record OutcomeRequest(
        String outcomes,
        @Nullable String response,
        @Nullable String dateColumn,
        @Nullable String value,
        @Nullable Portion margin,
        @Nullable BigDecimal cost) {
    static final List<String> VALUE_NAMES = List.of("value", "amount", "revenue");

    static OutcomeRequest read(Fields fields, Collection<String> sources) {
        fields.checked("outcomes", name -> Ref.source(name).requireAmong(sources));
        return new OutcomeRequest(
                fields.required("outcomes"),
                fields.checked("response", Filter::parse),
                fields.text("date_column"),
                fields.text("value"),
                fields.parsed("margin", Amounts::percentage),
                fields.parsed("cost", Amounts::positive));
    }

    /** Reads the entity's outcomes from {@code first} to {@code last}, and gives them to {@code report} with the warnings so far. */
    <T> T readOutcomes(
            ScoringEngine engine,
            String entity,
            LocalDate first,
            LocalDate last,
            BiFunction<Outcomes, List<String>, T> report) {
        return Outcomes.read(engine, outcomes, entity, table -> {
            List<String> warnings = new ArrayList<>();
            try (Outcomes summed = new Outcomes(engine, outcomes, table, criteria(table, first, last, warnings))) {
                return report.apply(summed, warnings);
            }
        });
    }

    /** Returns the criteria for the outcome rows that count from {@code first} to {@code last}. Unnamed date and value columns are inferred. */
    Outcomes.Criteria criteria(Table table, LocalDate first, LocalDate last, List<String> warnings) {
        String valueColumn = value != null
                ? table.column(value)
                : VALUE_NAMES.stream()
                        .flatMap(name -> Names.matches(name, table.columns()).stream())
                        .findFirst()
                        .orElse(null);
        if (valueColumn == null) {
            String lack = "There is no revenue, since no column is named " + Names.list(VALUE_NAMES) + ". ";
            if (margin != null) {
                throw ShortlistException.invalid(
                        Message.of(lack + "A margin needs a revenue column: ", Remedy.option("value")));
            }
            warnings.add(lack + "Name the value column, and report again.");
        }
        return new Outcomes.Criteria(
                response, null, valueColumn, new Outcomes.Window(OutcomeDates.require(table, dateColumn), first, last));
    }
}
