/** Writes a list to a file, whole or not at all. */
package dev.shortlist.export;
