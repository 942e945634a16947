package dev.shortlist.campaign.measure;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Variant;
import dev.shortlist.campaign.history.Release;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The test cells (variants of the message) of a release, or of one of its offers, against their control.
 *
 * @param imbalance why the cells cannot be compared with the control; empty if they can
 */
record Comparison(List<String> cellNames, Map<String, Arm> arms, Optional<String> imbalance) {

    /**
     * @param offer null for the whole release
     * @param balance checks that the controls have scores like the contacted customers; called only if there are both controls and contacted customers
     */
    static Comparison of(
            Release release, Arms<Variant> all, @Nullable String offer, Supplier<Optional<String>> balance) {
        List<String> cells = release.frozen().campaign().cellNames();
        Map<String, Arm> arms = Maps.toMap(
                Iterables.concat(cells, List.of(Campaign.CONTROL)),
                cell -> all.of(
                        variant -> variant.cell().equals(cell) && (offer == null || offer.equals(variant.offer()))));
        Comparison unchecked = new Comparison(cells, arms, Optional.empty());
        return unchecked.control().customers() == 0 || unchecked.treated().customers() == 0
                ? unchecked
                : new Comparison(cells, arms, balance.get());
    }

    Arm control() {
        return arms.getOrDefault(Campaign.CONTROL, Arm.EMPTY);
    }

    Arm treated() {
        return cellNames.stream()
                .map(cell -> arms.getOrDefault(cell, Arm.EMPTY))
                .reduce(Arm.EMPTY, Arm::plus);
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
        return cellNames.stream()
                .map(cell -> arms.getOrDefault(cell, Arm.EMPTY).figures(cell, comparable(), value))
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
