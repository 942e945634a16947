package dev.shortlist.export;

/** Where a list is written, whole or not at all. Its {@code toString} is how the user named it. */
public interface Destination {
    /** A callback that runs when the list is fully written but not yet visible. */
    interface Gate {
        /** @param publish makes the list visible; unless this method runs it, nobody will see the list */
        void pass(Written written, Runnable publish);
    }

    Written write(OutgoingList list, Gate gate);

    default Written write(OutgoingList list) {
        return write(list, (written, publish) -> publish.run());
    }
}
