/** Optimistic concurrency for long work: the work runs with no lock held, and commits only if the data that it read is unchanged. */
package dev.shortlist.commit;
