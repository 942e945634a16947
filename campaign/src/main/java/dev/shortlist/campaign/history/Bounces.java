package dev.shortlist.campaign.history;

import java.time.Instant;

/**
 * The customers of a release that one bounce file newly reported as undelivered. They do not count as contacts, and later exports omit them.
 *
 * @param notWithheld how many of these customers had not already been withheld from an export
 */
public record Bounces(DecisionTable decisions, long notWithheld, Instant at) {}
