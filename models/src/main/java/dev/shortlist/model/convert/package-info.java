/** Converts the files that XGBoost and LightGBM save to PMML, with the converters of JPMML. */
package dev.shortlist.model.convert;
