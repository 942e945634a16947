/** The second stage of a selection, which decides which eligible customers fall within the cut and the budget. */
package dev.shortlist.campaign.allocation;
