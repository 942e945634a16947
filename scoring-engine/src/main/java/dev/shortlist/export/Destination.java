package dev.shortlist.export;

import dev.shortlist.storage.RowSource;

/** Where a list is written, whole or not at all. Its {@code toString} is how the user named it. */
public interface Destination {
    /** Returns how many cells got a guard against being run as a formula. */
    long write(RowSource rows);
}
