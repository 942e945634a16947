package dev.shortlist.campaign.candidates;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.CampaignRuns;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.run.store.Run;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowWriter;
import dev.shortlist.storage.StoredRows;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The customers whom a campaign's main (lead) run rejected and another offer's run scored. They can be selected too, and come after the main run's last rank. */
public final class RescuedRows {
    private static final String RUN = "_shortlist_run";

    private RescuedRows() {}

    /** Writes the customers whom only another offer's run scored, in the file format of the campaign's main run and with NaN as its score. */
    public static List<StoredRows.Part> write(ScoringEngine engine, CampaignRuns runs, String directory) {
        Folder folder = engine.folder();
        StoredRows lead = runs.lead().scores(folder).rows();
        List<Run> all = runs.all();
        all.stream().skip(1).forEach(run -> requireAlike(runs.lead(), run, folder));
        StoredRows rejects = runs.lead().published().rejects();
        if (all.size() == 1 || rejects.count() == 0) {
            return List.of();
        }
        Column key = Spark.column(StoredRows.KEY);
        Dataset<Row> rejected = engine.dataset(rejects)
                .select(key.cast(lead.fields().get(0).sparkType()).as(StoredRows.KEY));
        List<Field> fields = StoredRows.stored(lead.fields());
        long lastRank = lead.count();
        return IntStream.range(1, all.size())
                .mapToObj(run ->
                        engine.dataset(all.get(run).scores(folder).rows()).withColumn(RUN, functions.lit(run)))
                .reduce(Dataset::union)
                .orElseThrow()
                .join(rejected, StoredRows.KEY, "left_semi")
                .withColumn(
                        RUN, functions.row_number().over(Window.partitionBy(key).orderBy(RUN)))
                .where(functions.col(RUN).equalTo(1))
                .orderBy(key)
                .javaRDD()
                .zipWithIndex()
                .mapPartitions(rows -> write(rows, folder, directory, fields, lastRank))
                .collect();
    }

    private static Iterator<StoredRows.Part> write(
            Iterator<Tuple2<Row, Long>> rows, Folder folder, String directory, List<Field> fields, long lastRank) {
        if (!rows.hasNext()) {
            return Collections.emptyIterator();
        }
        try (RowWriter writer = new RowWriter(folder, directory + "/" + UUID.randomUUID() + ".parquet", fields, 0)) {
            rows.forEachRemaining(row -> {
                @Nullable
                Object[] cells = IntStream.range(0, fields.size())
                        .mapToObj(row._1()::get)
                        .toArray();
                cells[Scores.SCORE] = Double.NaN;
                cells[Scores.RANK] = lastRank + row._2() + 1;
                writer.write(cells);
            });
            return List.of(writer.part()).iterator();
        }
    }

    private static void requireAlike(Run lead, Run other, Folder folder) {
        List<Field> fields = lead.scores(folder).rows().fields();
        List<String> outputs = fields.stream()
                .skip(Scores.FIRST_KEPT)
                .map(Field::name)
                .filter(name -> !lead.published().lineage().types().containsKey(name))
                .toList();
        if (!outputs.isEmpty()) {
            throw ShortlistException.conflict("Segment " + lead.spec().segmentName() + " keeps " + Names.list(outputs)
                    + " from its model, but each offer has its own model, so those outputs would differ."
                    + " Use a segment that keeps only columns of its source.");
        }
        if (!lead.entity().equals(other.entity())
                || !fields.equals(other.scores(folder).rows().fields())) {
            throw ShortlistException.conflict(
                    "Runs " + lead.id() + " and " + other.id()
                            + " differ in their keys or their kept columns, so their customers cannot be matched. Score the segment with all the models in one pass.");
        }
    }
}
