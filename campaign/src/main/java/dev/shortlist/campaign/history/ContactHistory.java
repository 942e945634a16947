package dev.shortlist.campaign.history;

import com.google.common.collect.Streams;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.StoredRows;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;

/** Whom some releases selected, read in one scan however many they are. */
public final class ContactHistory {
    public static final String SEND_DATE = "send_date";

    /**
     * 1 for a customer who was selected, and -1 to take that back for one who was withheld before any export, or whose
     * message came back.
     */
    public static final String WEIGHT = "weight";

    private ContactHistory() {}

    /** Their decisions with a {@link #WEIGHT}: one Dataset for each type of key among them. */
    public static List<Dataset<Row>> of(List<Release> releases, Spark spark, Folder folder) {
        SparkSession session = spark.session().newSession();
        // Many small files are read in one task.
        session.conf().set("spark.sql.files.openCostInBytes", "64k");
        Column weight = functions
                .when(
                        functions
                                .col("outcome")
                                .isin(Decision.Outcome.WITHHELD.toString(), Decision.Outcome.UNDELIVERED.toString()),
                        -1)
                .otherwise(1);
        return releases.stream()
                .flatMap(release -> Streams.concat(
                        Stream.of(release.frozen().selected()),
                        release.neverExported().stream(),
                        release.bounces().stream().map(Bounces::decisions)))
                .collect(Collectors.groupingBy(
                        table -> table.key().named(StoredRows.KEY),
                        Collectors.flatMapping(table -> table.files().stream(), Collectors.toList())))
                .entrySet()
                .stream()
                .map(files -> new DecisionTable(files.getKey(), files.getValue())
                        .dataset(session, folder)
                        .withColumn(WEIGHT, weight))
                .toList();
    }
}
