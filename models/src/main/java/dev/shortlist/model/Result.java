package dev.shortlist.model;

import java.io.Serializable;
import java.util.Optional;

/**
 * Identifies one value that a model computes for a row, such as a class probability or an output field.
 *
 * @param name the class label, or the field's name in the PMML file
 */
public record Result(Kind kind, String name) implements Serializable {
    /** The name of a target that the file leaves unnamed. */
    public static final String UNNAMED_TARGET = "prediction";

    /** Where the value comes from. */
    public enum Kind {
        /** The probability of one class. */
        PROBABILITY,
        /** The predicted number, class or cluster. */
        TARGET,
        /** An output field. */
        OUTPUT,
        /** 1 if this class is the predicted one, else 0. This lets a classifier without probabilities rank customers. */
        PREDICTED,
        /** A row's distance from, or similarity to, its cluster. */
        AFFINITY
    }

    /** The output that orders customers for a class, in a classifier that has a margin and no true probability. */
    public static Result marginOf(String label) {
        return new Result(Kind.OUTPUT, "margin(" + label + ")");
    }

    /** Returns the class label if this result is a margin, such as "yes" for {@code margin(yes)}; otherwise empty. */
    Optional<String> classOfMargin() {
        return Optional.of(name)
                .filter(text -> kind == Kind.OUTPUT && text.matches("margin\\(.*\\)"))
                .map(text -> text.substring("margin(".length(), text.length() - 1));
    }

    /** Returns the name by which users refer to the result, such as {@code probability(yes)}. */
    @Override
    public String toString() {
        return switch (kind) {
            case PROBABILITY -> "probability(" + name + ")";
            case PREDICTED -> "predicted(" + name + ")";
            case TARGET, OUTPUT, AFFINITY -> name;
        };
    }
}
