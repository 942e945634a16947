/** What a caller needs to score: a model's inputs and results, and batches of rows. */
package dev.shortlist.model;
