package dev.shortlist;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gathers every mistake in an input, so that the user hears of them all at once. */
public final class Problems {
    private final Set<Problem> found = new LinkedHashSet<>();

    public void add(String message) {
        add(Problem.of(Message.of(message)));
    }

    public void add(Problem problem) {
        found.add(problem);
    }

    /** Returns the result of {@code step}. If the step throws INVALID or NOT_FOUND, records its problems and returns null. */
    public <T> @Nullable T attempt(Supplier<T> step) {
        try {
            return step.get();
        } catch (ShortlistException e) {
            if (e.code() != ShortlistException.Code.INVALID && e.code() != ShortlistException.Code.NOT_FOUND) {
                throw e;
            }
            found.addAll(e.problems());
            return null;
        }
    }

    public void check(Runnable step) {
        attempt(() -> {
            step.run();
            return true;
        });
    }

    public void throwIfAny() {
        if (!found.isEmpty()) {
            throw new ShortlistException(null, ShortlistException.Code.INVALID, List.copyOf(found));
        }
    }
}
