package dev.shortlist.model;

import java.util.List;

/**
 * How a model was converted to PMML.
 *
 * @param library the library that saved the original file, such as "XGBoost 3.4.1"
 * @param notes what a user should know about the converted model, such as which of its trees are used
 */
public record Conversion(String library, List<String> notes) {}
