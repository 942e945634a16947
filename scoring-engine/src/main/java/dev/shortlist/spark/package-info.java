/** The Spark session, and small types of our own over Spark's internal API. */
package dev.shortlist.spark;
