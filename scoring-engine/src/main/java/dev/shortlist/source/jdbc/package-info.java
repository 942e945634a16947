/** Reads and writes database tables. What differs between databases is a {@code Dialect}. */
package dev.shortlist.source.jdbc;
