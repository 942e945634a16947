/** Runs the stages of a selection, freezes the result as a release, and exports and explains it. */
package dev.shortlist.campaign.release;
