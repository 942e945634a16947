/** Sources that Spark SQL gives: a query over other sources, or a table of Spark's catalog. */
package dev.shortlist.source.query;
