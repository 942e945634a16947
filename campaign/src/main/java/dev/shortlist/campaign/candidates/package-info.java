/** The customers of a run, laid out on the executors, and the decisions made about them so far. */
package dev.shortlist.campaign.candidates;
