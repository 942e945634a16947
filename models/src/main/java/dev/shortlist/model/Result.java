package dev.shortlist.model;

import java.io.Serializable;
import java.util.Optional;

/**
 * Something that a model says about a row.
 *
 * @param name a class label, or for a field its name in the PMML file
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
        /** 1 if this class is predicted, else 0: all that a model without probabilities can be ranked by. */
        PREDICTED,
        /** A row's distance from, or similarity to, its cluster. */
        AFFINITY
    }

    /** The output that orders customers for a class, in a classifier that has a margin and no true probability. */
    public static Result marginOf(String label) {
        return new Result(Kind.OUTPUT, "margin(" + label + ")");
    }

    /** The class whose margin this is, if it is one. */
    Optional<String> classOfMargin() {
        return Optional.of(name)
                .filter(text -> kind == Kind.OUTPUT && text.matches("margin\\(.*\\)"))
                .map(text -> text.substring("margin(".length(), text.length() - 1));
    }

    /** How users name it. */
    @Override
    public String toString() {
        return switch (kind) {
            case PROBABILITY -> "probability(" + name + ")";
            case PREDICTED -> "predicted(" + name + ")";
            case TARGET, OUTPUT, AFFINITY -> name;
        };
    }
}
