package dev.shortlist.model;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A field that a model reads.
 *
 * @param validValues the values that the model accepts; empty if it lists none
 * @param validRange the numbers that the model accepts, such as {@code [17, 83]}
 * @param knownValues every value that the model mentions for the field: valid, missing, invalid or tested for
 * @param missingValues the values that the model takes to mean missing
 */
public record Input(
        String name,
        Type type,
        List<String> validValues,
        @Nullable String validRange,
        List<String> knownValues,
        List<String> missingValues) {
    /** PMML's data types, merged where cells are converted in the same way. For example, all the date types are DATE. */
    public enum Type {
        TEXT,
        INTEGER,
        FLOAT,
        DOUBLE,
        BOOLEAN,
        DATE,
        DATE_TIME,
        TIME;

        public boolean isNumber() {
            return this == INTEGER || this == FLOAT || this == DOUBLE;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Input {
        validValues = List.copyOf(validValues);
        knownValues = List.copyOf(knownValues);
        missingValues = List.copyOf(missingValues);
    }
}
