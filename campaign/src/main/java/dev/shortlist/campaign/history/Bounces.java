package dev.shortlist.campaign.history;

import java.time.Instant;

/**
 * Those of a release whom one file was the first to name as undelivered. They are no contacts, and no later export has them.
 *
 * @param notWithheld how many of them no export had left out already
 */
public record Bounces(DecisionTable decisions, long notWithheld, Instant at) {}
