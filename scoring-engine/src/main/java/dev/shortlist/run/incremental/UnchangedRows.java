package dev.shortlist.run.incremental;

import com.google.common.base.Preconditions;
import dev.shortlist.key.Keys;
import dev.shortlist.model.Reject;
import dev.shortlist.run.plan.Plan;
import dev.shortlist.run.rank.RankSample;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.run.rank.StagedRecords;
import dev.shortlist.run.score.InputSample;
import dev.shortlist.run.score.Observations;
import dev.shortlist.run.score.PieceResult;
import dev.shortlist.run.score.PieceScorer;
import dev.shortlist.run.score.RejectWriter;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.Runs;
import dev.shortlist.spark.Cells;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Block;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.StoredRows;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/**
 * Stages the results of an earlier run again, without the stale ones, as if they had just been scored.
 *
 * @param fields the key, then the kept columns
 */
record UnchangedRows(Folder folder, long run, long base, List<Field> fields, boolean ascending, List<String> known)
        implements Serializable {
    private static final int KEY = 0;
    private static final int SCORE = 1;
    private static final int FIELD = 2;
    private static final int FIRST_KEPT = 5;
    private static final int BLOCK_BYTES = 1 << 18;

    /**
     * @param dropped a staged file with the hashes of the keys that were left out
     * @param leftOut how many rows of the earlier run were stale, or had no key and so are always read again
     */
    record Carried(PieceResult piece, Observations observed, String dropped, long leftOut) implements Serializable {}

    static List<Carried> run(Run base, Dataset<Row> stale, Plan plan, long run, Folder folder) {
        UnchangedRows carry = new UnchangedRows(
                folder,
                run,
                base.id(),
                plan.fields(),
                plan.spec().ascending(),
                base.published().lineage().known());
        List<Carried> carried = Cells.of(rowsOf(base, stale.sparkSession(), folder)
                        .join(stale.withColumn("stale", functions.lit(true)), StoredRows.KEY, "left"))
                .mapPartitions(rows -> List.of(carry.stage(rows)).iterator())
                .collect();
        long seen = carried.stream()
                .mapToLong(each -> each.piece.read() + each.leftOut)
                .sum();
        long stored = base.published().rows().read();
        Preconditions.checkState(
                seen == stored, "Run %s read %s rows, and its files now give %s", base.id(), stored, seen);
        return carried;
    }

    /** Those of a run's sample who are not stale. */
    static List<InputSample.Customer> sampleOf(Run base, Dataset<Row> stale, Folder folder) {
        List<InputSample.Customer> sample = InputSample.of(base, folder);
        List<String> gone = stale
                .where(StoredRows.keyText()
                        .isInCollection(
                                sample.stream().map(InputSample.Customer::key).toList()))
                .select(StoredRows.keyText())
                .collectAsList()
                .stream()
                .map(row -> row.getString(0))
                .toList();
        return sample.stream()
                .filter(customer -> !gone.contains(customer.key()))
                .toList();
    }

    /** A run's scores and its rejects: the key, score, field, reason and value, then the kept columns. */
    static Dataset<Row> rowsOf(Run base, SparkSession session, Folder folder) {
        StoredRows scores = base.scores(folder).rows();
        List<Field> fields = scores.fields();
        List<Column> scored = new ArrayList<>(List.of(Spark.column(StoredRows.KEY), Spark.column("score")));
        Stream.of("field", "reason", "value")
                .forEach(name -> scored.add(
                        functions.lit(null).cast(DataTypes.StringType).as(name)));
        IntStream.range(Scores.FIRST_KEPT, fields.size())
                .forEach(i -> scored.add(Spark.column(fields.get(i).name()).as("c" + i)));
        Dataset<Row> rejects = base.published().rejects().dataset(session, folder);
        return scores.dataset(session, folder)
                .select(scored.toArray(Column[]::new))
                .unionByName(
                        rejects.withColumn(
                                StoredRows.KEY,
                                Spark.column(StoredRows.KEY).cast(fields.get(0).sparkType())),
                        true);
    }

    private Carried stage(Iterator<Cells> rows) {
        long start = System.nanoTime();
        String name = UUID.randomUUID().toString();
        String staged = Runs.staged(run) + "/" + name;
        Field[] cells = fields.toArray(Field[]::new);
        RejectWriter rejects = new RejectWriter(folder, Runs.directory(run) + "/rejects/" + name + ".parquet");
        RankSample.Builder sample = new RankSample.Builder(PieceScorer.SAMPLE_SIZE);
        DoubleSummaryStatistics scores = new DoubleSummaryStatistics();
        long[] seenAndLeftOut = new long[2];
        long bytes = folder.io(staged, () -> {
            try (rejects;
                    FSDataOutputStream out = folder.create(staged + ".rows");
                    FSDataOutputStream droppedOut = folder.create(staged + ".dropped")) {
                Keys keys = new Keys();
                Block kept = new Block();
                Block dropped = new Block();
                while (rows.hasNext()) {
                    Cells row = rows.next();
                    boolean whole = cells[0].type() == Field.Type.INTEGER;
                    seenAndLeftOut[0]++;
                    long hash = row.isNull(KEY) ? 0 : keys.hash(row, cells[0].type(), Keys.TIE_SEED);
                    if (row.isNull(KEY)) {
                        seenAndLeftOut[1]++;
                    } else if (!row.isNull(row.size() - 1)) {
                        seenAndLeftOut[1]++;
                        StagedRecords.start(dropped, StagedRecords.REJECTED, hash);
                    } else if (row.isNull(SCORE)) {
                        rejects.add(
                                whole ? Long.toString(row.getLong(KEY)) : row.getString(KEY),
                                new Reject(
                                        row.getString(FIELD),
                                        row.getString(FIELD + 1),
                                        row.isNull(FIELD + 2) ? null : row.getString(FIELD + 2)));
                    } else {
                        long order = StagedRecords.order(row.getDouble(SCORE), ascending);
                        int at = StagedRecords.start(kept, order, hash);
                        for (int i = 0; i < cells.length; i++) {
                            kept.addCell(cells[i], row, i == 0 ? KEY : FIRST_KEPT + i - 1);
                        }
                        StagedRecords.finish(kept, at);
                        sample.add(order, hash);
                        scores.accept(row.getDouble(SCORE));
                    }
                    flush(kept, out, rows.hasNext());
                    flush(dropped, droppedOut, rows.hasNext());
                }
                return out.getPos();
            }
        });

        return new Carried(
                new PieceResult(
                        "kept from run " + base,
                        seenAndLeftOut[0] - seenAndLeftOut[1],
                        0,
                        new PieceResult.StagedScores(
                                staged + ".rows", bytes, scores.getCount(), scores.getMin(), scores.getMax()),
                        rejects.result(),
                        null,
                        Math.round((System.nanoTime() - start) / 1e6) / 1e3,
                        1),
                Observations.ofEarlierRows(sample.build(), scores.getCount() == 0 ? List.of() : known),
                staged + ".dropped",
                seenAndLeftOut[1]);
    }

    private static void flush(Block block, FSDataOutputStream out, boolean more) throws IOException {
        if (block.size() > (more ? BLOCK_BYTES : 0)) {
            StagedRecords.write(block, out);
            block.truncate(0);
        }
    }
}
