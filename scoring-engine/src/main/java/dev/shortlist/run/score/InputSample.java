package dev.shortlist.run.score;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.key.Keys;
import dev.shortlist.run.store.Run;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowWriter;
import dev.shortlist.storage.StoredRows;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The inputs of the few scored customers whose keys have the lowest hashes. The same rows give the same sample however
 * they were split or ordered.
 */
public final class InputSample {
    private static final int MOST_ROWS = 100;
    private static final int FEWEST_ROWS = 10;
    private static final int MOST_CELLS = 20_000;

    /** @param inputs the customer's input values, as {@link Batch#inputsOf} returns them */
    public record Customer(
            @JsonProperty("key") String key,
            @JsonProperty("inputs") List<@Nullable String> inputs) implements Serializable {}

    private final int size;
    private final NavigableMap<Long, Customer> lowest = new TreeMap<>();
    private long limit = Long.MAX_VALUE;

    InputSample(int inputs) {
        size = Math.max(FEWEST_ROWS, Math.min(MOST_ROWS, MOST_CELLS / Math.max(1, inputs)));
    }

    /** @param keyHash the hash of the customer's key that also breaks ties in ranking */
    boolean wants(long keyHash) {
        return Keys.mix(keyHash) < limit;
    }

    void add(Customer customer) {
        lowest.put(Keys.mix(Keys.hash(customer.key, Keys.TIE_SEED)), customer);
        if (lowest.size() > size) {
            limit = requireNonNull(lowest.pollLastEntry()).getKey();
        }
    }

    List<Customer> customers() {
        return List.copyOf(lowest.values());
    }

    static StoredRows write(List<Customer> sample, int inputs, Folder folder, String file) {
        List<Field> fields = IntStream.rangeClosed(0, inputs)
                .mapToObj(input -> new Field(input == 0 ? "key" : "input_" + input, Field.Type.TEXT))
                .toList();
        try (RowWriter writer = new RowWriter(folder, file, StoredRows.stored(fields), 0)) {
            sample.forEach(customer -> writer.write(Stream.concat(Stream.of(customer.key), customer.inputs.stream())
                    .toArray()));
            return new StoredRows(fields, List.of(writer.part()));
        }
    }

    /** Reads a run's sample. The result is empty for a run that was made before samples were stored. */
    public static List<Customer> of(Run run, Folder folder) {
        List<Customer> customers = new ArrayList<>();
        Optional.ofNullable(run.ranked().sample())
                .ifPresent(rows -> rows.in(folder)
                        .forEach(row -> customers.add(new Customer(
                                String.valueOf(row[0]),
                                Arrays.stream(row)
                                        .skip(1)
                                        .map(cell -> (String) cell)
                                        .toList()))));
        return customers;
    }
}
