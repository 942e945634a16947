/** The workspace's files, and the Parquet tables in them. */
package dev.shortlist.storage;
