package dev.shortlist.model;

import com.google.common.primitives.Doubles;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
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

    /**
     * Throws if the model knows this input's categories as numeric codes and the column holds labels, or the reverse.
     *
     * @param example a value from a column in which no value is a category that the model knows
     */
    public void requireKindOf(String example) {
        boolean codes = knownValues.stream().allMatch(value -> Doubles.tryParse(value) != null);
        if (codes != (Doubles.tryParse(example) != null)) {
            throw ShortlistException.invalid(
                    "The model knows " + Names.quote(name) + " as " + (codes ? "codes" : "labels") + " ("
                            + Names.list(knownValues) + "), and the column holds "
                            + (codes ? "labels" : "codes")
                            + ", so every value would be an unknown category. Map the right column, or export the model with its encoding.");
        }
    }
}
