package dev.shortlist.model;

/** The compiled model and JPMML gave different answers, so no compiled score may be used. */
public final class Disagreement extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Disagreement(String message) {
        super(message);
    }
}
