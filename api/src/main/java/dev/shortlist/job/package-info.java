/**
 * The one way in which a server does long work: a queue in the catalog, and the threads that work through it. It knows
 * nothing of what the work is. Start at {@code JobQueue}.
 */
package dev.shortlist.job;
