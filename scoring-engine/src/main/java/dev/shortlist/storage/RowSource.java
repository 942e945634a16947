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

    /** Passes on the rows of one part. */
    interface PartReader {
        void read(int part, Consumer<@Nullable Object[]> action);
    }

    /** A row source whose parts are read by a function. */
    record FromReader(List<Field> fields, int keyColumn, int parts, PartReader reader) implements RowSource {
        @Override
        public void read(int part, Consumer<@Nullable Object[]> action) {
            reader.read(part, action);
        }
    }

    /** Concatenates row sources, which must all have the same fields. */
    static RowSource concat(List<RowSource> sources) {
        List<Map.Entry<RowSource, Integer>> parts = sources.stream()
                .flatMap(source -> IntStream.range(0, source.parts()).mapToObj(part -> Map.entry(source, part)))
                .toList();
        PartReader reader =
                (part, action) -> parts.get(part).getKey().read(parts.get(part).getValue(), action);
        return new FromReader(sources.get(0).fields(), sources.get(0).keyColumn(), parts.size(), reader);
    }
}
