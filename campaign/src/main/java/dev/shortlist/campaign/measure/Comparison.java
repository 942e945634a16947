package dev.shortlist.campaign.measure;

import com.google.common.collect.Maps;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Variant;
import dev.shortlist.campaign.history.Release;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The test cells (variants of the message) of a release, or of one of its offers, against their control.
 *
 * @param imbalance why the cells cannot be compared with the control; empty if they can
 */
record Comparison(Map<String, Arm> cells, Arm treated, Arm control, Optional<String> imbalance) {

    /**
     * @param offer null for the whole release
     * @param balance checks that the controls have scores like the contacted customers; called only if there are both controls and contacted customers
     */
    static Comparison of(
            Release release, ArmTotals<Variant> all, @Nullable String offer, Supplier<Optional<String>> balance) {
        List<String> names = release.frozen().campaign().cellNames();
        Function<Predicate<String>, Arm> inCells = wanted ->
                all.of(variant -> wanted.test(variant.cell()) && (offer == null || offer.equals(variant.offer())));
        Arm treated = inCells.apply(names::contains);
        Arm control = inCells.apply(Campaign.CONTROL::equals);
        return new Comparison(
                Maps.toMap(names, cell -> inCells.apply(cell::equals)),
                treated,
                control,
                control.customers() == 0 || treated.customers() == 0 ? Optional.empty() : balance.get());
    }

    /** Returns the control, or an empty arm if its scores differ too much from the contacted customers' for a fair comparison. */
    Arm comparable() {
        return imbalance.isPresent() ? Arm.EMPTY : control();
    }

    String summary() {
        return imbalance
                .map(why -> "No uplift is claimed, because " + why + ".")
                .orElseGet(() -> treated().verdict(control()));
    }

    List<ArmFigures> cellFigures(@Nullable String value) {
        return cells.entrySet().stream()
                .map(cell -> cell.getValue().figures(cell.getKey(), comparable(), value))
                .toList();
    }

    ArmFigures treatedFigures(@Nullable String value) {
        return treated().figures(null, comparable(), value);
    }

    @Nullable
    ArmFigures controlFigures(@Nullable String value) {
        return control().customers() == 0 ? null : control().figures(null, Arm.EMPTY, value);
    }
}
