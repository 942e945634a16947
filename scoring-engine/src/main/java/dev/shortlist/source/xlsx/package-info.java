/** Reads the sheets of .xlsx files, from Excel and from the libraries that write its format. */
package dev.shortlist.source.xlsx;
