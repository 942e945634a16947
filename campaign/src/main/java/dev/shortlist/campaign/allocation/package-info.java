/** The second stage of a selection: which of the eligible fall within the cut and the budget. */
package dev.shortlist.campaign.allocation;
