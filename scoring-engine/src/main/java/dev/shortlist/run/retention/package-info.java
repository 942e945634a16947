/** Deletes the runs and files that nothing needs. */
package dev.shortlist.run.retention;
