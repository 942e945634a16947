/** Reads a Delta table as a source. Start at {@code DeltaConnector}. */
package dev.shortlist.source.delta;
