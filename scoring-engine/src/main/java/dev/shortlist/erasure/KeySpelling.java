package dev.shortlist.erasure;

import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.key.Keys;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.StoredRows;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/**
 * Rejects an erasure request if a key matches a stored key only in another spelling, since erasing that key would leave
 * the customer in place.
 *
 * @param stored the customers to compare with
 */
public record KeySpelling(Spark spark, Folder folder, List<StoredRows> stored) {
    private static final String GIVEN = "given";
    private static final String LOOSE = "loose";
    private static final int KEYS_PER_TASK = 50_000;

    public void check(List<String> keys) {
        boolean onlyPlainNumbers =
                stored.stream().allMatch(rows -> rows.fields().get(0).type() == Field.Type.INTEGER)
                        && keys.stream().allMatch(key -> key.equals(Keys.loose(key)));
        if (stored.isEmpty() || keys.isEmpty() || onlyPlainNumbers) {
            return;
        }

        // The keys go in an RDD. As literals in the plan, a million keys would be copied at every optimizer step.
        JavaRDD<String> distributed = spark.context().parallelize(keys, 1 + keys.size() / KEYS_PER_TASK);
        Dataset<Row> given = spark.session()
                .createDataset(distributed.rdd(), Encoders.STRING())
                .toDF(GIVEN)
                .withColumn(LOOSE, Keys.loose(functions.col(GIVEN)));
        Column exact = functions.bool_or(functions.col(GIVEN).equalTo(functions.col(StoredRows.KEY)));
        List<Row> misspelled = stored.stream()
                .map(rows -> rows.dataset(spark.session(), folder)
                        .select(StoredRows.keyText().as(StoredRows.KEY)))
                .reduce(Dataset::union)
                .orElseThrow()
                .withColumn(LOOSE, Keys.loose(functions.coalesce(functions.col(StoredRows.KEY), functions.lit(""))))
                .join(given, LOOSE)
                .groupBy(LOOSE)
                .agg(functions.min(GIVEN), functions.min(StoredRows.KEY), exact.as("exact"))
                .where("not exact")
                .orderBy(LOOSE)
                .takeAsList(1);
        if (!misspelled.isEmpty()) {
            Row first = misspelled.get(0);
            String spellings = Names.quote(first.getString(1)) + " for " + Names.quote(first.getString(2));
            throw ShortlistException.invalid(
                    Message.of("Nobody has been erased, since a key is spelled differently in the runs: ")
                            .then(spellings, Message.Clearance.CUSTOMER_DATA)
                            .then(
                                    ". Give each key exactly as the runs store it; you may list other spellings too. If these are different customers, add ")
                            .then(Remedy.flag("confirm"))
                            .then("."));
        }
    }
}
