package dev.shortlist.run.incremental;

import dev.shortlist.key.Keys;
import dev.shortlist.model.Reject;
import dev.shortlist.run.rank.CarriedScores;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.run.rank.StagedRecords;
import dev.shortlist.run.score.InputSample;
import dev.shortlist.run.score.PieceResult;
import dev.shortlist.run.score.RejectWriter;
import dev.shortlist.run.score.ScoredPieces;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.Runs;
import dev.shortlist.spark.Cells;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Block;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.StoredRows;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/**
 * The results of an earlier run that are still valid. The scores stay in the earlier run's files until ranking, and the
 * rejects are copied.
 *
 * @param dropped intermediate files with the hashes of the keys that were left out
 */
record UnchangedRows(ScoredPieces.Carried carried, List<InputSample.Customer> sample, List<String> dropped) {
    private static final int BLOCK_BYTES = 1 << 18;

    /** @param stale the keys that have changed or left the segment, possibly with duplicates */
    static UnchangedRows of(Run base, Dataset<Row> stale, long run, Spark spark, Folder folder) {
        Scores scores = base.customers(folder);

        Dataset<Row> staleRanks = scores.withoutKept()
                .rows()
                .dataset(stale.sparkSession(), folder)
                .join(stale, StoredRows.KEY, "left_semi")
                .select(StoredRows.KEY, "rank");
        Dataset<Row> rejects = rejectsOf(base, stale.sparkSession(), folder);
        boolean hasRejects = base.published().rejects().count() > 0;
        if (hasRejects) {
            staleRanks = staleRanks.union(rejects.join(stale, StoredRows.KEY, "left_semi")
                    .select(Spark.column(StoredRows.KEY), functions.lit(StagedRecords.REJECTED)));
        }
        List<String> dropped = Cells.of(staleRanks.withColumn(
                        StoredRows.KEY, Spark.column(StoredRows.KEY).cast(DataTypes.StringType)))
                .mapPartitions(rows -> List.of(stageDropped(rows, folder, run)).iterator())
                .collect();
        List<PieceResult.Rejects> carriedRejects = hasRejects ? carryRejects(rejects, stale, folder, run) : List.of();
        CarriedScores carriedScores =
                CarriedScores.of(spark, scores, base.spec().ascending(), dropped, Runs.staged(run));
        return new UnchangedRows(
                new ScoredPieces.Carried(carriedScores, carriedRejects), sampleOf(base, stale, folder), dropped);
    }

    private static List<PieceResult.Rejects> carryRejects(
            Dataset<Row> rejects, Dataset<Row> stale, Folder folder, long run) {
        // A reject without a key is always read again.
        Dataset<Row> unchanged = rejects.where(Spark.column(StoredRows.KEY).isNotNull())
                .join(stale, StoredRows.KEY, "left_anti")
                .select(StoredRows.keyText(), Spark.column("field"), Spark.column("reason"), Spark.column("value"));
        return Cells.of(unchanged)
                .mapPartitions(rows -> List.of(copyRejects(rows, folder, run)).iterator())
                .collect();
    }

    /** Returns the customers in the earlier run's sample (the baseline for explaining scores) whose rows have not changed. */
    private static List<InputSample.Customer> sampleOf(Run base, Dataset<Row> stale, Folder folder) {
        List<InputSample.Customer> sample = InputSample.of(base, folder);
        List<String> keys = sample.stream().map(InputSample.Customer::key).toList();
        List<String> gone = stale.where(StoredRows.keyText().isInCollection(keys))
                .select(StoredRows.keyText())
                .as(Encoders.STRING())
                .collectAsList();
        return sample.stream()
                .filter(customer -> !gone.contains(customer.key()))
                .toList();
    }

    /** Returns the keys of a run's scored and rejected rows. */
    static Dataset<Row> keysOf(Run base, SparkSession session, Folder folder) {
        return base.customers(folder)
                .rows()
                .dataset(session, folder)
                .select(StoredRows.KEY)
                .union(rejectsOf(base, session, folder).select(StoredRows.KEY));
    }

    /** Returns a run's rejects, with the key cast to the same type as in the run's scores. */
    private static Dataset<Row> rejectsOf(Run base, SparkSession session, Folder folder) {
        Field key = base.customers(folder).rows().fields().get(0);
        Dataset<Row> rejects = base.published().rejects().dataset(session, folder);
        return rejects.withColumn(StoredRows.KEY, Spark.column(StoredRows.KEY).cast(key.sparkType()));
    }

    /** @param rows pairs of a key and its rank; a rejected row has {@code StagedRecords.REJECTED} as its rank */
    private static String stageDropped(Iterator<Cells> rows, Folder folder, long run) {
        String file = Runs.staged(run) + "/" + UUID.randomUUID() + ".dropped";

        Block records = new Block();
        return folder.io(file, () -> {
            try (FSDataOutputStream out = folder.create(file)) {
                while (rows.hasNext()) {
                    Cells row = rows.next();
                    StagedRecords.start(records, row.getLong(1), Keys.hash(row.getString(0), Keys.TIE_SEED));
                    if (records.size() > BLOCK_BYTES || !rows.hasNext()) {
                        StagedRecords.write(records, out);
                        records.truncate(0);
                    }
                }
            }
            return file;
        });
    }

    private static PieceResult.Rejects copyRejects(Iterator<Cells> rows, Folder folder, long run) {
        try (RejectWriter rejects =
                new RejectWriter(folder, Runs.directory(run) + "/rejects/" + UUID.randomUUID() + ".parquet")) {
            rows.forEachRemaining(row -> rejects.add(
                    row.getString(0),
                    new Reject(row.getString(1), row.getString(2), row.isNull(3) ? null : row.getString(3))));
            return rejects.result();
        }
    }
}
