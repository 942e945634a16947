package dev.shortlist.run.score;

import dev.shortlist.Names;
import dev.shortlist.drift.InputProfiler;
import dev.shortlist.erasure.ErasedKeys;
import dev.shortlist.key.Keys;
import dev.shortlist.model.Batch;
import dev.shortlist.model.Disagreement;
import dev.shortlist.model.Reject;
import dev.shortlist.model.Scorer;
import dev.shortlist.registry.BatchFeeder;
import dev.shortlist.run.plan.Pass;
import dev.shortlist.run.rank.RankSample;
import dev.shortlist.run.rank.StagedRecords;
import dev.shortlist.run.store.Runs;
import dev.shortlist.source.ReadError;
import dev.shortlist.spark.Cells;
import dev.shortlist.storage.Block;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.LongConsumer;
import org.apache.hadoop.fs.FSDataOutputStream;

/** Scores the rows of one piece (a partition of the source) in batches, and writes each to a file that waits to be ranked, or to the rejects. */
final class PieceScorer implements Closeable {
    private static final int SAMPLE_SIZE = 2048;

    /** The minimum size of a partition's sample of scores. A small partition keeps a small sample, or its summary would be larger than its rows. */
    private static final int SMALLEST_SAMPLE = 128;

    private static final int BYTES_PER_SAMPLED_ROW = 1 << 13;

    private static final int MAX_PENDING_BYTES = 4 << 20;
    private static final int NO_RECORD = -1;

    private final Folder folder;
    private final long run;
    private final ScoringJob.RowLayout layout;
    private final Pass.Positions positions;
    private final LongConsumer progress;
    private final String staged;
    private final FSDataOutputStream out;
    private final RejectWriter rejects;
    private final Scorer scorer;
    private final Batch batch;
    private final BatchFeeder feeder;
    private final InputProfiler profiler;
    private final InputSample inputSample;
    private final ErasedKeys erasedKeys;
    private final Field[] fields;

    private final Keys keys = new Keys();
    private final Block keyText = new Block();
    private final Block pending = new Block();
    private final Block withOutputs = new Block();

    /** For each row of the batch, the offset of its record in {@link #pending}. */
    private final int[] records;

    private final RankSample.Builder sample = new RankSample.Builder(SAMPLE_SIZE);
    private int filled;
    private long read;
    private long scored;
    private long erased;
    private double lowest = Double.MAX_VALUE;
    private double highest = -Double.MAX_VALUE;
    private boolean rising;
    private long firstKey = Long.MAX_VALUE;
    private long lastKey = Long.MIN_VALUE;

    /** @param progress receives the row count of each scored batch */
    PieceScorer(Folder folder, ScoringJob.Target target, ErasedKeys erasedKeys, LongConsumer progress) {
        this.folder = folder;
        this.progress = progress;
        run = target.run();
        layout = target.layout();
        positions = target.positions();
        scorer = target.model().scorer(folder);
        batch = scorer.newBatch(layout.formats(), scorer.inputs().size() > 500 ? 512 : 1024);
        feeder = new BatchFeeder(batch, layout.inputTypes(), positions.inputs());
        profiler = new InputProfiler(scorer.inputs(), batch);
        inputSample = new InputSample(scorer.inputs().size());
        this.erasedKeys = erasedKeys;
        fields = layout.fields().toArray(Field[]::new);

        records = new int[batch.capacity()];
        rising = fields[0].type() == Field.Type.INTEGER;
        String name = UUID.randomUUID().toString();
        staged = target.directory() + Runs.STAGED + "/" + name + ".rows";
        rejects = new RejectWriter(folder, target.directory() + "/rejects/" + name + ".parquet");
        out = folder.create(staged);
    }

    /** Adds the next source row to the batch to be scored. */
    void add(Cells source) {
        if (positions.belongs() != null && !source.getBoolean(positions.belongs())) {
            return;
        }
        if (!erasedKeys.isEmpty()
                && !source.isNull(Pass.KEY)
                && erasedKeys.contains(keyText, text -> text.addText(fields[0].type(), source, Pass.KEY))) {
            erased++;
        } else {
            fill(source, filled++);
            if (filled == records.length || pending.size() >= MAX_PENDING_BYTES) {
                flush();
            }
        }
    }

    void endBatch() {
        feeder.complete();
    }

    /** Scores any remaining rows, syncs the files and returns the record of this partition's results. Call this after the last row. */
    PieceNote finish(String label, long startNanos, int attempts) {
        if (filled > 0) {
            flush();
        }
        long bytes = folder.io(staged, () -> {
            Folder.sync(out);
            return out.getPos();
        });
        rejects.close();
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
        return new PieceNote(
                new PieceResult(
                        label,
                        read + erased,
                        erased,
                        new PieceResult.StagedScores(staged, bytes, scored, lowest, highest),
                        rejects.result(),
                        rising ? new long[] {firstKey, lastKey} : null,
                        Math.round((System.nanoTime() - startNanos) / 1e6) / 1e3,
                        attempts),
                new Observations(
                        sample.build(Math.max(SMALLEST_SAMPLE, bytes / BYTES_PER_SAMPLED_ROW)),
                        unknown,
                        known,
                        profiler.build(),
                        inputSample.customers()));
    }

    @Override
    public void close() {
        folder.run(staged, () -> {
            try (rejects) {
                out.close();
            }
        });
    }

    private void flush() {
        Block scoredRows = score(filled);
        folder.run(staged, () -> StagedRecords.write(scoredRows, out));
        batch.clear();
        pending.truncate(0);
        filled = 0;
    }

    private void fill(Cells source, int row) {
        if (!source.isNull(positions.readError())) {
            batch.reject(row, ReadError.toReject(source.getString(positions.readError())));
        }
        if (source.isNull(Pass.KEY)) {
            batch.reject(row, new Reject(fields[0].name(), "is missing, so the row has no key", null));
            records[row] = NO_RECORD;
        } else {
            records[row] = StagedRecords.start(pending, StagedRecords.REJECTED, 0);
            pending.addCell(fields[0], source, Pass.KEY);
            StagedRecords.hashKey(pending, records[row], fields[0], keys);
            if (rising) {
                long key = source.getLong(Pass.KEY);
                rising = key > lastKey;
                firstKey = Math.min(firstKey, key);
                lastKey = key;
            }
            for (int i = 0; i < positions.kept().length; i++) {
                pending.addCell(fields[1 + i], source, positions.kept()[i]);
            }
            StagedRecords.finish(pending, records[row]);
        }
        feeder.feed(source, row);
    }

    private Block score(int count) {
        feeder.complete();
        profiler.add(count);
        batch.score(count);
        verify(count);
        noteResults(count);
        read += count;
        progress.accept(count);
        return scorer.kept().isEmpty() ? pending : appendOutputs(count);
    }

    /** Gives each row's record its score, or writes its reject. */
    private void noteResults(int count) {
        for (int row = 0; row < count; row++) {
            Reject reject = batch.rejectOf(row);
            if (reject != null) {
                rejects.add(
                        records[row] == NO_RECORD ? null : StagedRecords.key(pending.bytes(), records[row], fields[0]),
                        reject);
                continue;
            }
            double score = batch.scoreOf(row);
            long order = StagedRecords.order(score, layout.ascending());
            StagedRecords.setOrder(pending, records[row], order);
            long hash = StagedRecords.hash(pending.bytes(), records[row]);
            sample.add(order, hash);
            if (inputSample.wants(hash)) {
                inputSample.add(new InputSample.Customer(
                        StagedRecords.key(pending.bytes(), records[row], fields[0]), batch.inputsOf(row)));
            }
            lowest = Math.min(lowest, score);
            highest = Math.max(highest, score);
            scored++;
        }
    }

    private void verify(int count) {
        try {
            batch.verifySample(count);
        } catch (Disagreement e) {
            throw new ScoringJob.DisagreementIn(run, e);
        }
    }

    private Block appendOutputs(int count) {
        withOutputs.truncate(0);
        for (int row = 0; row < count; row++) {
            if (records[row] != NO_RECORD) {
                int at = withOutputs.size();
                withOutputs.add(pending.bytes(), records[row], StagedRecords.length(pending.bytes(), records[row]));
                for (int i = 0; i < scorer.kept().size(); i++) {
                    withOutputs.addCell(
                            fields[1 + positions.kept().length + i],
                            batch.rejectOf(row) == null ? batch.keptOf(i, row) : null);
                }
                StagedRecords.finish(withOutputs, at);
            }
        }
        return withOutputs;
    }
}
