/** Reads CSV files as people save them. */
package dev.shortlist.source.csv;
