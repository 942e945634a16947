/** Batch operations over columns of doubles. They know nothing of PMML. */
package dev.shortlist.model.kernel;
