/** Runs as the catalog records them, and the lease that lets one process work on each. */
package dev.shortlist.run.store;
