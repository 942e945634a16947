package dev.shortlist.campaign.history;

import java.time.Instant;

/**
 * Those whom one export was the first to leave out of a release. They stay out of every later one.
 *
 * @param afterExport whether an earlier export had them, which makes them contacts
 */
public record Withholding(DecisionTable decisions, boolean afterExport, Instant at) {}
