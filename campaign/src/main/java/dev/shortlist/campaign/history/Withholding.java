package dev.shortlist.campaign.history;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The customers whom one export was the first to leave out of a release. They stay out of every later export.
 *
 * @param missingFrom the source of the layout in which they had no row; null if a rule withheld them
 */
public record Withholding(DecisionTable decisions, @Nullable String missingFrom, Instant at) {}
