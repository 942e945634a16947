package dev.shortlist.campaign.measure;

import static java.util.Objects.requireNonNullElse;

import dev.shortlist.campaign.definition.Amounts;
import dev.shortlist.catalog.Ref;
import dev.shortlist.json.Fields;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.store.Run;
import dev.shortlist.segment.Filter;
import dev.shortlist.source.AsOf;
import dev.shortlist.source.Table;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What to compare a run with.
 *
 * @param response the filter that marks a response; null if every row is a response
 * @param from the first day on which an outcome counts; {@code days} is the length of that window
 * @param value the column that says what each response brought
 * @param responseValue a fixed value for every response, used instead of that column
 * @param against another run of the same segment; {@code top} is the size of the two top lists to compare
 */
public record EvaluationRequest(
        String outcomes,
        @Nullable String response,
        @Nullable String treated,
        @Nullable String value,
        @Nullable Double cost,
        @Nullable Double responseValue,
        @Nullable Integer against,
        Portion top,
        @Nullable LocalDate from,
        @Nullable Integer days,
        @Nullable String dateColumn) {

    public static EvaluationRequest read(Fields fields, Collection<String> sources) {
        fields.checked("outcomes", name -> Ref.source(name).requireAmong(sources));

        Predicate<String> given = key -> fields.node(key) != null;
        if (given.test("cost") ? !given.test("response_value") && !given.test("value") : given.test("response_value")) {
            fields.problem(
                    given.test("cost") ? "response_value" : "cost",
                    "profit needs both the cost of a contact and the value of a response, which is a fixed amount or a column.");
        }
        return new EvaluationRequest(
                fields.required("outcomes"),
                fields.checked("response", Filter::parse),
                fields.checked("treated", Filter::parse),
                fields.text("value"),
                fields.parsed("cost", text -> Amounts.positive(text).doubleValue()),
                fields.parsed("response_value", text -> Amounts.positive(text).doubleValue()),
                fields.integer("against", 1, Integer.MAX_VALUE),
                requireNonNullElse(fields.parsed("top", Portion::parsePositive), Portion.parse("30%")),
                fields.parsed("from", AsOf::parse),
                Outcomes.Window.readDays(fields),
                fields.text("date_column"));
    }

    /**
     * Returns the days on which an outcome counts, or null if outcomes of any date count. Backtests, which are runs as of an earlier day, always
     * have a window if their outcomes are dated. By default, a window starts on the day after the later run's day.
     */
    Outcomes.@Nullable Window window(Table table, List<Run> runs, LocalDate today, List<String> warnings) {
        Optional<LocalDate> asOf = runs.stream()
                .flatMap(run -> Stream.ofNullable(run.spec().asOfDate()))
                .max(LocalDate::compareTo);
        boolean asked = from != null || days != null || dateColumn != null;
        if (!asked && asOf.isEmpty()) {
            return null;
        }
        Optional<String> column =
                asked ? Optional.of(OutcomeDates.require(table, dateColumn)) : OutcomeDates.find(table, null);
        if (column.isEmpty()) {
            warnings.add(
                    "The outcomes have no dates, so all of them count. The figures are valid only if they all came after "
                            + asOf.orElseThrow() + ".");
            return null;
        }
        LocalDate first = from != null ? from : asOf.orElse(runs.get(0).today()).plusDays(1);
        LocalDate last = first.plusDays(requireNonNullElse(days, Outcomes.Window.DEFAULT_DAYS) - 1L);
        runs.stream()
                .filter(run -> !run.today().isBefore(first))
                .forEach(run -> warnings.add("Run " + run.id() + " scored the data of " + run.today()
                        + ", when the window had begun, so its inputs may reveal the outcomes."));
        if (!last.isBefore(today)) {
            warnings.add("The window is not over until " + last + " has passed, so the figures are provisional.");
        }
        return new Outcomes.Window(column.get(), first, last);
    }

    Prices prices(@Nullable Long lastInTrial) {
        return new Prices(requireNonNullElse(cost, 0.0), responseValue, lastInTrial);
    }
}
