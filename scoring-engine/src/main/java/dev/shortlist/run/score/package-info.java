/** Reads each piece of a source, and stages a score or a reject for every row. */
package dev.shortlist.run.score;
