/** Reads each partition of a source, and writes a score or a reject for every row. */
package dev.shortlist.run.score;
