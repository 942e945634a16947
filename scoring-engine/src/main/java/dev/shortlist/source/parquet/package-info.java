/** Reads Parquet files as a source. */
package dev.shortlist.source.parquet;
