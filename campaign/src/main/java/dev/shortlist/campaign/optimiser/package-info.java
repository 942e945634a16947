/**
 * Gives each customer at most one offer, so that the profit is highest within some linear limits. It knows nothing of
 * runs or rules. Start at {@code Optimiser}.
 */
package dev.shortlist.campaign.optimiser;
