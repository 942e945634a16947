package dev.shortlist.campaign.measure;

/** An {@link Evaluation}, a {@link Report} or a {@link HoldoutReport}. */
public sealed interface Measurement<T> permits Evaluation, Report, HoldoutReport {
    /** Whether it adds up a column, from which single values could be worked out. */
    boolean sumsValues();

    /** Whether this user uploaded both the customers and the outcomes. */
    boolean isOwnedBy(String user);

    /** Only figures: no key, no single score, and nothing that could give away the scores of a few chosen responders. */
    T withoutCustomerData();

    /** Without the long tables, for a list. */
    T brief();
}
