/** Campaigns and workspace settings, as users define them. */
package dev.shortlist.campaign.definition;
