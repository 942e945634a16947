package dev.shortlist.demo;

import static dev.shortlist.Texts.formatted;

import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowWriter;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Generates retail customers. Each customer's values are seeded by their ID, so two demos of the same size have the same data. */
final class SyntheticCustomers {
    private static final int ROWS_PER_FILE = 250_000;
    private static final List<String> REGIONS = List.of("north", "south", "east", "west", "centre");
    private static final List<Field> FIELDS = List.of(
            new Field("customer_id", Field.Type.INTEGER),
            new Field("household_id", Field.Type.INTEGER),
            new Field("gender", Field.Type.TEXT),
            new Field("age", Field.Type.INTEGER),
            new Field("region", Field.Type.TEXT),
            new Field("email", Field.Type.TEXT),
            new Field("opt_in", Field.Type.BOOLEAN),
            new Field("bakery_spend", Field.Type.DOUBLE),
            new Field("total_spend", Field.Type.DOUBLE));

    private SyntheticCustomers() {}

    /** Replaces the folder's contents with Parquet files that hold the given number of customers. */
    static void write(Folder folder, long customers) {
        folder.delete("");
        LongStream.range(0, (customers + ROWS_PER_FILE - 1) / ROWS_PER_FILE)
                .parallel()
                .forEach(file -> {
                    try (RowWriter writer = new RowWriter(folder, formatted("part-%05d.parquet", file), FIELDS, 0)) {
                        LongStream.rangeClosed(
                                        file * ROWS_PER_FILE + 1, Math.min(customers, (file + 1) * ROWS_PER_FILE))
                                .forEach(id -> writer.write(customer(id)));
                    }
                });
    }

    private static @Nullable Object[] customer(long id) {
        // Unlike the newer generators, Random gives the same Gaussians on every JDK.
        Random random = new Random(new SplittableRandom(id).nextLong());
        // Past ID 10,000, one customer in 1,000 spends nothing and so has no bakery share. These are the demo's
        // rejects.
        double total =
                random.nextInt(1000) == 0 && id > 10_000 ? 0 : cents(Math.exp(6.5 + 0.8 * random.nextGaussian()));
        double share = 1 / (1 + Math.exp(2.2 - 0.8 * random.nextGaussian()));
        return new @Nullable Object[] {
            id,
            id / 3,
            random.nextBoolean() ? "F" : "M",
            18L + random.nextInt(32) + random.nextInt(32),
            REGIONS.get(random.nextInt(REGIONS.size())),
            random.nextInt(20) == 0 ? null : "customer" + id + "@example.com",
            random.nextInt(10) != 0,
            cents(total * share),
            total
        };
    }

    private static double cents(double amount) {
        return Math.round(amount * 100) / 100.0;
    }
}
