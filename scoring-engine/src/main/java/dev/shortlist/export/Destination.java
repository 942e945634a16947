package dev.shortlist.export;

import dev.shortlist.commit.Attempt;
import java.util.function.Consumer;

/** Where a list is written, whole or not at all. Its {@code toString} is how the user named it. */
public interface Destination {
    /** A callback that runs when the list is fully written but not yet visible. */
    interface Gate {
        /** @param publish makes the list visible; unless this method runs it, nobody will see the list */
        void pass(Written written, Runnable publish);

        /** Returns a gate that runs {@code record} in the attempt's commit, and makes the list visible only after that commit. */
        static Gate committing(Attempt attempt, Consumer<Written> record) {
            return (written, publish) -> {
                attempt.commit(() -> {
                    record.accept(written);
                    return written;
                });
                publish.run();
            };
        }
    }

    Written write(OutgoingList list, Gate gate);

    default Written write(OutgoingList list) {
        return write(list, (written, publish) -> publish.run());
    }
}
