/** Sorts a run's scores into one exact order, and reads them back by rank or key. */
package dev.shortlist.run.rank;
