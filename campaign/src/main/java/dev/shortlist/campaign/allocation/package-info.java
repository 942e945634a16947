/** The second stage of a selection, which decides which eligible customers rank high enough for the campaign's size limits and budget. */
package dev.shortlist.campaign.allocation;
