/** Reads numbers, dates and ages as people write them. */
package dev.shortlist.text;
