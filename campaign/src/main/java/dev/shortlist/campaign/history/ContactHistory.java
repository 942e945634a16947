package dev.shortlist.campaign.history;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimap;
import dev.shortlist.spark.ParquetScan;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.StoredRows;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** The customers whom some releases selected, read in one scan however many releases there are. */
public final class ContactHistory {
    /** The column that holds twice the release's index in the list, plus 1 in a row that cancels a contact. */
    public static final String ENTRY = "entry";

    private ContactHistory() {}

    /**
     * Returns one Dataset of keys and cells for each type of key. Each selected customer has a row. A customer who was withheld
     * before any export, or whose message bounced, has a second row that cancels the contact.
     */
    public static List<Dataset<Row>> of(List<Release> releases, Spark spark, Folder folder) {
        SparkSession session = spark.session().newSession();
        // Many small files are read in one task.
        session.conf().set("spark.sql.files.openCostInBytes", "64k");
        Multimap<Field.Type, ParquetScan.File> byKeyType = LinkedHashMultimap.create();
        BiConsumer<DecisionTable, Integer> add = (table, entry) -> table.files()
                .forEach(file -> byKeyType.put(
                        table.key().type(),
                        new ParquetScan.File(
                                folder.resolve(file.file()).uri(),
                                folder.size(file.file()),
                                0,
                                file.file(),
                                "",
                                Map.of(ENTRY, entry.toString()),
                                "")));
        for (int place = 0; place < releases.size(); place++) {
            Release release = releases.get(place);
            add.accept(release.frozen().selected(), 2 * place);
            for (DecisionTable takenBack :
                    Iterables.concat(release.neverExported(), Lists.transform(release.bounces(), Bounces::decisions))) {
                add.accept(takenBack, 2 * place + 1);
            }
        }
        return byKeyType.keySet().stream()
                .map(type -> ParquetScan.of(
                                session,
                                List.copyOf(byKeyType.get(type)),
                                new StructType()
                                        .add(StoredRows.KEY, new Field(StoredRows.KEY, type).sparkType())
                                        .add(Release.CELL, DataTypes.StringType),
                                List.of(ENTRY),
                                Set.of())
                        .withColumn(ENTRY, functions.col(ENTRY).cast(DataTypes.IntegerType)))
                .toList();
    }
}
