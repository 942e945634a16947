/** A source that is a Spark SQL query over other sources. */
package dev.shortlist.source.query;
