package dev.shortlist.campaign.history;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Those whom one export was the first to leave out of a release. They stay out of every later one.
 *
 * @param afterExport whether an earlier export had them, which makes them contacts
 * @param missingFrom the source of the layout in which they had no row; null if a consent rule withheld them
 */
public record Withholding(
        DecisionTable decisions,
        boolean afterExport,
        @Nullable String missingFrom,
        Instant at) {}
