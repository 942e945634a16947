package dev.shortlist.run;

import dev.shortlist.model.Reject;
import dev.shortlist.ranking.Keys;
import dev.shortlist.ranking.Sample;
import dev.shortlist.ranking.Scores;
import dev.shortlist.ranking.Staged;
import dev.shortlist.rows.Block;
import dev.shortlist.rows.Field;
import dev.shortlist.rows.StoredRows;
import dev.shortlist.spark.Spark;
import dev.shortlist.workspace.Folder;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/**
 * Stages the results of an earlier run again, without the stale ones, as if they had just been scored.
 *
 * @param fields the key, then the kept columns
 */
record Carry(Folder folder, long run, long base, List<Field> fields, boolean ascending, List<String> known)
        implements Serializable {
    private static final int KEY = 0;
    private static final int SCORE = 1;
    private static final int FIELD = 2;
    private static final int FIRST_KEPT = 5;
    private static final int BLOCK_BYTES = 1 << 18;

    /** @param dropped a staged file with the hashes of the keys that were left out */
    record Carried(PieceResult piece, String dropped) implements Serializable {}

    static List<Carried> run(Run base, Delta delta, Plan plan, long run, Folder folder) {
        Carry carry = new Carry(
                folder,
                run,
                base.id(),
                plan.fields(),
                plan.spec().ascending(),
                base.published().lineage().known());
        return rowsOf(base, delta.stale().sparkSession(), folder)
                .join(delta.stale().withColumn("stale", functions.lit(true)), StoredRows.KEY, "left")
                .queryExecution()
                .toRdd()
                .toJavaRDD()
                .mapPartitions(rows -> List.of(carry.stage(rows)).iterator())
                .collect();
    }

    /** A run's scores and those of its rejects that have keys: the key, score, field, reason and value, then the kept columns. */
    static Dataset<Row> rowsOf(Run base, SparkSession session, Folder folder) {
        StoredRows scores = base.scores(folder).rows();
        List<Field> fields = scores.fields();
        List<Column> scored = new ArrayList<>(List.of(Spark.column(StoredRows.KEY), Spark.column("score")));
        Stream.of("field", "reason", "value")
                .forEach(name -> scored.add(
                        functions.lit(null).cast(DataTypes.StringType).as(name)));
        IntStream.range(Scores.FIRST_KEPT, fields.size())
                .forEach(i -> scored.add(Spark.column(fields.get(i).name()).as("c" + i)));
        Dataset<Row> rejects = base.published()
                .rejects()
                .dataset(session, folder)
                .where(Spark.column(StoredRows.KEY).isNotNull());
        return scores.dataset(session, folder)
                .select(scored.toArray(Column[]::new))
                .unionByName(
                        rejects.withColumn(
                                StoredRows.KEY,
                                Spark.column(StoredRows.KEY).cast(fields.get(0).sparkType())),
                        true);
    }

    private Carried stage(Iterator<InternalRow> rows) {
        long start = System.nanoTime();
        String name = UUID.randomUUID().toString();
        String staged = Runs.staged(run) + "/" + name;
        Field[] cells = fields.toArray(Field[]::new);
        RejectWriter rejects = new RejectWriter(folder, Runs.directory(run) + "/rejects/" + name + ".parquet");
        Sample.Builder sample = new Sample.Builder(PieceScorer.SAMPLE_SIZE);
        DoubleSummaryStatistics scores = new DoubleSummaryStatistics();
        long bytes = folder.io(staged, () -> {
            try (rejects;
                    FSDataOutputStream out = folder.create(staged + ".rows");
                    FSDataOutputStream droppedOut = folder.create(staged + ".dropped")) {
                Keys keys = new Keys();
                Block kept = new Block();
                Block dropped = new Block();
                while (rows.hasNext()) {
                    InternalRow row = rows.next();
                    boolean whole = cells[0].type() == Field.Type.INTEGER;
                    long hash = keys.hash(row, cells[0].type(), Keys.TIE_SEED);
                    if (!row.isNullAt(row.numFields() - 1)) {
                        Staged.start(dropped, Staged.REJECTED, hash);
                    } else if (row.isNullAt(SCORE)) {
                        rejects.add(
                                whole ? Long.toString(row.getLong(KEY)) : row.getString(KEY),
                                new Reject(
                                        row.getString(FIELD),
                                        row.getString(FIELD + 1),
                                        row.isNullAt(FIELD + 2) ? null : row.getString(FIELD + 2)));
                    } else {
                        long order = Staged.order(row.getDouble(SCORE), ascending);
                        int at = Staged.start(kept, order, hash);
                        for (int i = 0; i < cells.length; i++) {
                            kept.addCell(cells[i], row, i == 0 ? KEY : FIRST_KEPT + i - 1);
                        }
                        Staged.finish(kept, at);
                        sample.add(order, hash);
                        scores.accept(row.getDouble(SCORE));
                    }
                    flush(kept, out, rows.hasNext());
                    flush(dropped, droppedOut, rows.hasNext());
                }
                return out.getPos();
            }
        });
        StoredRows.Part rejected = rejects.part();
        return new Carried(
                new PieceResult(
                        "kept from run " + base,
                        staged + ".rows",
                        bytes,
                        rejected,
                        scores.getCount() + (rejected == null ? 0 : rejected.rows()),
                        scores.getCount(),
                        rejects.reasons(),
                        sample.build(),
                        scores.getMin(),
                        scores.getMax(),
                        null,
                        Map.of(),
                        scores.getCount() == 0 ? List.of() : known,
                        Map.of(),
                        Math.round((System.nanoTime() - start) / 1e6) / 1e3,
                        1),
                staged + ".dropped");
    }

    private static void flush(Block block, FSDataOutputStream out, boolean more) throws IOException {
        if (block.size() > (more ? BLOCK_BYTES : 0)) {
            Staged.write(block, out);
            block.truncate(0);
        }
    }
}
