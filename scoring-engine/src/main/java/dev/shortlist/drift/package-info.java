/** Compares a run's inputs and scores with those of the run before. */
package dev.shortlist.drift;
