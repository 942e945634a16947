package dev.shortlist.run;

import dev.shortlist.drift.InputProfiler;
import dev.shortlist.model.Batch;
import dev.shortlist.model.Reject;
import dev.shortlist.model.Scorer;
import dev.shortlist.ranking.Keys;
import dev.shortlist.ranking.Sample;
import dev.shortlist.ranking.Staged;
import dev.shortlist.rows.Block;
import dev.shortlist.rows.Field;
import dev.shortlist.source.Flaw;
import dev.shortlist.text.Names;
import dev.shortlist.workspace.Folder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.spark.sql.catalyst.InternalRow;

/** Scores the rows of one piece in batches, and writes each to the staged file or to the rejects. */
final class PieceScorer {
    static final int SAMPLE_SIZE = 2048;

    /** JPMML scores again this many rows of the first batch, and then one row in so many batches. */
    private static final int WITNESSED = 16;

    private static final int MOST_PENDING_BYTES = 4 << 20;
    private static final int NO_RECORD = -1;

    private final ScoringJob job;
    private final Scorer scorer;
    private final Batch batch;
    private final Feeder feeder;
    private final InputProfiler profiler;
    private final Field[] fields;
    private final int keptColumns;
    private final Keys keys = new Keys();
    private final Block pending = new Block();
    private final Block withOutputs = new Block();

    /** By row of the batch, where its record starts in {@link #pending}. */
    private final int[] records;

    private final Sample.Builder sample = new Sample.Builder(SAMPLE_SIZE);
    private long read;
    private long scored;
    private long batches;
    private double lowest = Double.MAX_VALUE;
    private double highest = -Double.MAX_VALUE;
    private boolean rising;
    private long firstKey = Long.MAX_VALUE;
    private long lastKey = Long.MIN_VALUE;

    PieceScorer(ScoringJob job, Scorer scorer) {
        this.job = job;
        this.scorer = scorer;
        batch = scorer.newBatch(job.format(), scorer.inputs().size() > 500 ? 256 : 1024);
        feeder = new Feeder(batch, job.inputTypes(), Plan.FIRST_INPUT);
        profiler = new InputProfiler(scorer.inputs(), batch);
        fields = job.fields().toArray(Field[]::new);
        keptColumns = fields.length - 1 - scorer.kept().size();
        records = new int[batch.capacity()];
        rising = fields[0].type() == Field.Type.INTEGER;
    }

    PieceResult score(scala.collection.Iterator<InternalRow> rows, String label, long startNanos, int attempts) {
        String name = UUID.randomUUID().toString();
        String staged = job.directory() + Runs.STAGED + "/" + name + ".rows";
        RejectWriter rejects = new RejectWriter(job.folder(), job.directory() + "/rejects/" + name + ".parquet");
        long bytes = job.folder().io(staged, () -> {
            try (rejects;
                    FSDataOutputStream out = job.folder().create(staged)) {
                for (int count = fill(rows); count > 0; count = fill(rows)) {
                    Staged.write(finish(count, rejects), out);
                }
                Folder.sync(out);
                return out.getPos();
            }
        });
        Map<String, String> unknown = new LinkedHashMap<>();
        List<String> known = new ArrayList<>();
        for (int i = 0; i < scorer.inputs().size(); i++) {
            String input = scorer.inputs().get(i).name();
            Optional.ofNullable(batch.column(i).unknownCategory())
                    .ifPresent(text -> unknown.put(input, Names.shorten(text)));
            if (batch.column(i).sawKnownCategory()) {
                known.add(input);
            }
        }
        return new PieceResult(
                label,
                staged,
                bytes,
                rejects.part(),
                read,
                scored,
                rejects.reasons(),
                sample.build(),
                lowest,
                highest,
                rising ? new long[] {firstKey, lastKey} : null,
                unknown,
                known,
                profiler.build(),
                Math.round((System.nanoTime() - startNanos) / 1e6) / 1e3,
                attempts);
    }

    private int fill(scala.collection.Iterator<InternalRow> rows) {
        batch.clear();
        pending.truncate(0);
        int count = 0;
        while (count < records.length && pending.size() < MOST_PENDING_BYTES && rows.hasNext()) {
            add(rows.next(), count++);
        }
        return count;
    }

    private void add(InternalRow source, int row) {
        if (!source.isNullAt(Plan.FLAW)) {
            batch.reject(row, Flaw.toReject(source.getUTF8String(Plan.FLAW).toString()));
        }
        if (source.isNullAt(Plan.KEY)) {
            batch.reject(row, new Reject(fields[0].name(), "is missing, so the row has no key", null));
            records[row] = NO_RECORD;
        } else {
            records[row] = Staged.start(pending, Staged.REJECTED, hash(source));
            pending.addCell(fields[0], source, Plan.KEY);
            for (int i = 0; i < keptColumns; i++) {
                pending.addCell(
                        fields[1 + i],
                        source,
                        Plan.FIRST_INPUT + job.inputTypes().size() + i);
            }
            Staged.finish(pending, records[row]);
        }
        feeder.feed(source, row);
    }

    private long hash(InternalRow source) {
        if (fields[0].type() != Field.Type.INTEGER) {
            return Keys.hash(source.getUTF8String(Plan.KEY), Keys.TIE_SEED);
        }
        long key = source.getLong(Plan.KEY);
        rising &= key > lastKey;
        firstKey = Math.min(firstKey, key);
        lastKey = key;
        return keys.hash(key, Keys.TIE_SEED);
    }

    private Block finish(int count, RejectWriter rejects) {
        profiler.add(count);
        batch.score(count);
        if (batches == 0) {
            IntStream.range(0, WITNESSED)
                    .map(i -> i * count / WITNESSED)
                    .distinct()
                    .forEach(batch::verify);
        } else if (batches % WITNESSED == 0) {
            batch.verify((int) (batches / WITNESSED % count));
        }
        batches++;
        for (int row = 0; row < count; row++) {
            Reject reject = batch.rejectOf(row);
            if (reject != null) {
                rejects.add(
                        records[row] == NO_RECORD ? null : Staged.key(pending.bytes(), records[row], fields[0]),
                        reject);
                continue;
            }
            double score = batch.scoreOf(row);
            long order = Staged.order(score, job.ascending());
            Staged.setOrder(pending, records[row], order);
            sample.add(order, Staged.hash(pending.bytes(), records[row]));
            lowest = Math.min(lowest, score);
            highest = Math.max(highest, score);
            scored++;
        }
        read += count;
        job.counter().rows().add(count);
        return scorer.kept().isEmpty() ? pending : appendOutputs(count);
    }

    private Block appendOutputs(int count) {
        withOutputs.truncate(0);
        for (int row = 0; row < count; row++) {
            if (records[row] != NO_RECORD) {
                int at = withOutputs.size();
                withOutputs.add(pending.bytes(), records[row], Staged.length(pending.bytes(), records[row]));
                for (int i = 0; i < scorer.kept().size(); i++) {
                    withOutputs.addCell(
                            fields[1 + keptColumns + i], batch.rejectOf(row) == null ? batch.keptOf(i, row) : null);
                }
                Staged.finish(withOutputs, at);
            }
        }
        return withOutputs;
    }
}
