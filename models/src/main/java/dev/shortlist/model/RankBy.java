package dev.shortlist.model;

import dev.shortlist.ShortlistException;
import org.jspecify.annotations.Nullable;

/** What the user asked to rank by. With neither a class nor an output, the default is the positive class's probability or the regression value. */
public record RankBy(@Nullable String classLabel, @Nullable String output, boolean ascending) {
    public static final RankBy DEFAULT = new RankBy(null, null, false);

    public RankBy {
        if (classLabel != null && output != null) {
            throw ShortlistException.invalid("Rank by a class or by an output, not both: leave out one of them.");
        }
    }

    /** Returns a copy with the non-null arguments applied. A new class or output replaces both the old class and the old output. */
    public RankBy with(@Nullable String newClass, @Nullable String newOutput, @Nullable Boolean newAscending) {
        boolean order = newAscending == null ? ascending : newAscending;
        return newClass == null && newOutput == null
                ? new RankBy(classLabel, output, order)
                : new RankBy(newClass, newOutput, order);
    }
}
