/** Stored releases: their decision tables, and the contact history that they add up to. */
package dev.shortlist.campaign.history;
