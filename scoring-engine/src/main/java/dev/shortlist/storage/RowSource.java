package dev.shortlist.storage;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows in a fixed order, in parts that can each be read alone, and any number of times. */
public interface RowSource {
    List<Field> fields();

    /** Returns the index of the field that holds the customer's key, or a negative number if there is no key. */
    default int keyColumn() {
        return 0;
    }

    int parts();

    void read(int part, Consumer<@Nullable Object[]> action);

    default void forEach(Consumer<@Nullable Object[]> action) {
        for (int part = 0; part < parts(); part++) {
            read(part, action);
        }
    }

    /** Concatenates row sources, which must all have the same fields. */
    static RowSource concat(List<RowSource> sources) {
        List<Map.Entry<RowSource, Integer>> parts = sources.stream()
                .flatMap(source -> IntStream.range(0, source.parts()).mapToObj(part -> Map.entry(source, part)))
                .toList();
        return new RowSource() {
            @Override
            public List<Field> fields() {
                return sources.get(0).fields();
            }

            @Override
            public int keyColumn() {
                return sources.get(0).keyColumn();
            }

            @Override
            public int parts() {
                return parts.size();
            }

            @Override
            public void read(int part, Consumer<@Nullable Object[]> action) {
                parts.get(part).getKey().read(parts.get(part).getValue(), action);
            }
        };
    }
}
