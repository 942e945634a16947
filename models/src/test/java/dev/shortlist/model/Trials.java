package dev.shortlist.model;

/** How many random cases a seeded test tries. {@code -Dshortlist.thorough}, which CI passes, asks for more. */
public final class Trials {
    private Trials() {}

    public static int of(int usual, int thorough) {
        return Boolean.getBoolean("shortlist.thorough") ? thorough : usual;
    }
}
