package dev.shortlist.service;

import dev.shortlist.FieldPath;
import dev.shortlist.ShortlistException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state that a user expects a definition to be in when saving it. This optimistic locking prevents overwriting an unseen change. */
public sealed interface Precondition {

    /** No check is made: any stored definition is replaced. */
    record None() implements Precondition {}

    /** The definition must not exist yet. */
    record Absent() implements Precondition {}

    /** The definition must already exist, in any version. */
    record Present() implements Precondition {}

    /** The stored definition must have one of these versions. */
    record Version(List<String> versions) implements Precondition {}

    /**
     * @param title the definition's title, which starts the error message
     * @param stored the stored definition's version; null if the definition does not exist
     */
    default void check(String title, @Nullable String stored) {
        if (this instanceof Absent && stored != null) {
            throw outdated("there is one of that name already. Choose another name, or edit the existing one.")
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
