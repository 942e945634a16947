package dev.shortlist.benchmarks;

import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/**
 * The benchmark's campaign on Spark's public Dataset API alone, as the peer of the packed arrays that Shortlist uses. It
 * is given every advantage: it matches keys only exactly, checks no feed, and broadcasts the opt-outs.
 *
 * @param optOuts null to leave out that rule
 */
record DatasetSelection(Dataset<Row> run, @Nullable Dataset<Row> optOuts, boolean households) {
    private static final int BUCKET_BITS = 12;

    /** Gives the waterfall, the cut and the control of a preview. Returns how many are selected. */
    long preview() {
        Column rule = functions
                .when(functions.col("email").isNull(), 1)
                .when(functions.col("Age").gt(75), 2);
        Dataset<Row> rows = run;
        if (optOuts != null) {
            rows = rows.join(
                    functions.broadcast(optOuts.distinct()),
                    functions.col("_key").equalTo(functions.col("id")),
                    "left");
            rule = rule.when(functions.col("id").isNotNull(), 3);
        }
        rows = rows.withColumn("rule", rule);
        List<Row> unused = rows.groupBy("rule").count().collectAsList();
        Dataset<Row> eligible = rows.where(functions.col("rule").isNull());
        if (households) {
            eligible = eligible.groupBy("household")
                    .agg(
                            functions.min("rank").as("rank"),
                            functions
                                    .min_by(functions.col("_key"), functions.col("rank"))
                                    .as("_key"));
        }
        eligible = eligible.select("_key", "rank").persist();
        try {
            long selected = (30 * eligible.count() + 99) / 100;
            Dataset<Row> best = eligible.where(
                    functions.col("rank").leq(lowest(eligible, functions.col("rank"), BUCKET_BITS, selected)));
            Column hash = functions.xxhash64(functions.col("_key").cast("string"));
            long lastControl = lowest(best, hash, Long.SIZE - BUCKET_BITS, (selected + 9) / 10);
            return best.groupBy(hash.leq(lastControl)).count().collectAsList().stream()
                    .mapToLong(arm -> arm.getLong(1))
                    .sum();
        } finally {
            eligible.unpersist();
        }
    }

    /** The value that so many are at or below: from counts by bucket, and then the values of one bucket. */
    private static long lowest(Dataset<Row> rows, Column value, int shift, long count) {
        Column bucket = functions.shiftright(value, shift);
        long left = count;
        for (Row counted : rows.groupBy(bucket.as("bucket")).count().collectAsList().stream()
                .sorted(Comparator.comparingLong(row -> row.getLong(0)))
                .toList()) {
            if (left <= counted.getLong(1)) {
                return rows.where(bucket.equalTo(counted.getLong(0))).select(value).collectAsList().stream()
                        .mapToLong(row -> row.getLong(0))
                        .sorted()
                        .skip(left - 1)
                        .findFirst()
                        .orElseThrow();
            }
            left -= counted.getLong(1);
        }
        throw new IllegalArgumentException("There are fewer than " + count);
    }
}
