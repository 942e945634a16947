package dev.shortlist.service;

import dev.shortlist.FieldPath;
import dev.shortlist.ShortlistException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a user believes of a definition as they change it, so that they never overwrite a change that they have not seen. */
public sealed interface Precondition {

    /** Whatever is there is replaced. */
    record None() implements Precondition {}

    /** They mean to add one. */
    record Absent() implements Precondition {}

    /** They mean to replace one. */
    record Present() implements Precondition {}

    /** They read one of these versions. */
    record Version(List<String> versions) implements Precondition {}

    /**
     * @param title of the definition, to start a message
     * @param stored its version now; null if there is none
     */
    default void check(String title, @Nullable String stored) {
        if (this instanceof Absent && stored != null) {
            throw outdated("there is one of that name already. Choose another, or open that one to change it.")
                    .at(FieldPath.DOCUMENT.at("name"), title + ": name: ");
        } else if (stored == null && (this instanceof Present || this instanceof Version)) {
            throw outdated(title + " is not there; someone may have removed it. Nothing was saved.");
        } else if (this instanceof Version read && !read.versions.contains(stored)) {
            throw outdated(
                    title
                            + " was changed by someone else after you read it, so nothing was saved. Load it again, and repeat your change.");
        }
    }

    private static ShortlistException outdated(String message) {
        return new ShortlistException(ShortlistException.Code.OUTDATED, message);
    }
}
