/** Scores only the rows that changed since the last run, and carries the others over. */
package dev.shortlist.run.incremental;
