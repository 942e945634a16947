package dev.shortlist.campaign.measure;

/** An {@link Evaluation}, a {@link Report} or a {@link HoldoutReport}. */
public sealed interface Measurement<T> permits Evaluation, Report, HoldoutReport {
    /** Returns whether the measurement sums a value column, from which individual customers' values could be inferred. */
    boolean sumsValues();

    /** Whether this user uploaded both the customers and the outcomes. */
    default boolean isOwnedBy(String user) {
        return false;
    }

    /** Returns a copy with aggregates only: no key, no individual score, and nothing that could reveal the scores of a few chosen responders. */
    T withoutCustomerData();

    /** Returns a copy without the long tables, for use in a list of measurements. */
    T brief();
}
