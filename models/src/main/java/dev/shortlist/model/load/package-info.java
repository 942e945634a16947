/** Loads a PMML file, checks it, and chooses its engine. Callers start here. */
package dev.shortlist.model.load;
