package dev.shortlist.campaign.history;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The customers that one export newly withheld from a release. They stay out of every later export.
 *
 * @param missingFrom the source of export columns, such as addresses, in which they had no row; null if a rule withheld them
 */
public record Withholding(DecisionTable decisions, @Nullable String missingFrom, Instant at) {}
