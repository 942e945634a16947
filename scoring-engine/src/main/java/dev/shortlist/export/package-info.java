/** Writes a list as files, whole or not at all. Start at {@link dev.shortlist.export.FileDestination}. */
package dev.shortlist.export;
