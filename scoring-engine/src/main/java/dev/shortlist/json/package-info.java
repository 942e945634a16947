/** Reads and writes JSON and YAML documents. */
package dev.shortlist.json;
