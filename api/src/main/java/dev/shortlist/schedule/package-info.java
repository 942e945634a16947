/** Stores schedules, their occurrences (firings) and their webhook notifications in the catalog. {@code service.Scheduler} drives them. */
package dev.shortlist.schedule;
