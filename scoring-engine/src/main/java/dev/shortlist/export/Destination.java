package dev.shortlist.export;

import java.util.function.Consumer;

/** Where a list is written, whole or not at all. Its {@code toString} is how the user named it. */
public interface Destination {
    /** @param beforeVisible runs when the list is complete and nobody can see it yet; if it throws, nobody will */
    Written write(OutgoingList list, Consumer<Written> beforeVisible);

    default Written write(OutgoingList list) {
        return write(list, written -> {});
    }
}
