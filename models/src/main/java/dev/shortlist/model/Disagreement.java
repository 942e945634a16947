package dev.shortlist.model;

/** The compiled model and JPMML gave different answers, so no compiled score may be used. */
public final class Disagreement extends RuntimeException {

    public Disagreement(String message) {
        super(message);
    }
}
