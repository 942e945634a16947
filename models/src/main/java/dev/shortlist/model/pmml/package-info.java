/** Parses and checks PMML, and scores it with JPMML, the reference engine. */
package dev.shortlist.model.pmml;
