/** Checks a run against its source and model, before a row is read. */
package dev.shortlist.run.plan;
