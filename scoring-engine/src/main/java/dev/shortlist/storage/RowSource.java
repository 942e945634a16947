package dev.shortlist.storage;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Rows in a fixed order, in parts that can each be read alone, and any number of times. */
public interface RowSource {
    List<Field> fields();

    int parts();

    void read(int part, Consumer<@Nullable Object[]> action);

    default void forEach(Consumer<@Nullable Object[]> action) {
        for (int part = 0; part < parts(); part++) {
            read(part, action);
        }
    }
}
