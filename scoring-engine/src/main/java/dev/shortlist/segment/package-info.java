/** Segments, and the filters that select their rows. */
package dev.shortlist.segment;
