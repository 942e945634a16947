/** What the catalog keeps of schedules: their firings, and the news for their webhooks. {@code service.Scheduler} drives them. */
package dev.shortlist.schedule;
