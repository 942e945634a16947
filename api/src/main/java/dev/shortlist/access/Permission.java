package dev.shortlist.access;

import dev.shortlist.ShortlistException;
import org.jspecify.annotations.Nullable;

/**
 * The answer of {@link AccessControl} to one question.
 *
 * @param refusal the sentence that tells the caller who may do it; null if the caller may
 */
public record Permission(@Nullable String refusal) {
    static final Permission GRANTED = new Permission(null);

    public boolean isGranted() {
        return refusal == null;
    }

    public void require() {
        if (refusal != null) {
            throw ShortlistException.forbidden(refusal);
        }
    }

    /** Returns this permission if it is a refusal, and otherwise {@code next}, so both must be granted. */
    Permission and(Permission next) {
        return isGranted() ? next : this;
    }

    Permission unless(boolean exempt) {
        return exempt ? GRANTED : this;
    }
}
