/**
 * Runs all of a server's long work, through a job queue in the catalog and a pool of worker threads. This package does
 * not know what the jobs do. Start at {@code JobQueue}.
 */
package dev.shortlist.job;
