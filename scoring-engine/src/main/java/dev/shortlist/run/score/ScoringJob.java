package dev.shortlist.run.score;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Streams;
import com.google.common.hash.Hashing;
import com.google.common.io.Closer;
import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.erasure.ErasedKeys;
import dev.shortlist.model.Disagreement;
import dev.shortlist.model.Scorer;
import dev.shortlist.model.ScoringModel;
import dev.shortlist.registry.ModelFiles;
import dev.shortlist.run.plan.Pass;
import dev.shortlist.run.plan.Plan;
import dev.shortlist.run.store.Runs;
import dev.shortlist.source.Backoff;
import dev.shortlist.source.Piece;
import dev.shortlist.spark.Cells;
import dev.shortlist.spark.Meter;
import dev.shortlist.spark.Spark;
import dev.shortlist.spark.Split;
import dev.shortlist.spark.Splits;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.text.TextFormat;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.types.DataType;

/**
 * Scores every piece (partition) of a source, for each run that shares the scan. Only this plain data is sent to the
 * executors, which load the model from the workspace.
 *
 * <p>A piece is not read again if an earlier attempt or an earlier run scored it and its rows are known to be
 * unchanged.
 */
public record ScoringJob(
        Folder folder, List<Target> targets, ErasedKeys erased, ExecutorPreflight preflight, Meter.Counter counter)
        implements Splits.Task<List<ScoringJob.Finished>> {
    /** The result of one scored source partition, and the path of the {@link PieceNote} file that records it. */
    record Finished(PieceResult result, String note) implements Serializable {}

    /**
     * One of the runs that this job scores.
     *
     * @param earlierRuns the ids of earlier runs whose scores of unchanged partitions this run can reuse
     */
    record Target(long run, List<Long> earlierRuns, Model model, RowLayout layout, Pass.Positions positions)
            implements Serializable {
        String directory() {
            return Runs.directory(run);
        }

        /** Returns the path, relative to the run's folder, of the file that records a source partition as scored. */
        String note(String pieceIdentity) {
            List<Object> identity = List.of(pieceIdentity, model.sha256, model.request, model.compiled, layout);
            return Runs.STAGED + "/" + Hashing.sha256().hashString(identity.toString(), UTF_8) + ".json";
        }
    }

    /** The compiled model and JPMML disagree in this run. */
    static final class DisagreementIn extends RuntimeException {

        final long run;

        DisagreementIn(long run, Disagreement cause) {
            super(cause.getMessage(), cause);
            this.run = run;
        }
    }

    record Model(String sha256, Scorer.Request request, boolean compiled) implements Serializable {
        Scorer scorer(Folder folder) {
            ScoringModel loaded = new ModelFiles(folder).load(sha256);
            return compiled ? loaded.scorer(request) : loaded.referenceScorer(request, "the run uses it");
        }
    }

    /** @param fields the key, then the source columns and model outputs to store beside the scores */
    record RowLayout(List<TextFormat> formats, List<DataType> inputTypes, List<Field> fields, boolean ascending)
            implements Serializable {
        static RowLayout of(Plan plan) {
            List<DataType> inputTypes =
                    plan.inputs().stream().map(plan.table()::type).toList();
            List<TextFormat> formats = plan.table().formats(plan.inputs());
            return new RowLayout(formats, inputTypes, plan.fields(), plan.spec().ascending());
        }
    }

    @Override
    public List<Finished> run(Split split, Consumer<Splits.Sink> rows) {
        preflight.checkWorkspace();
        Piece piece = preflight.inspector().describe(split);
        String identity = requireNonNullElse(piece.identity(), preflight.marker() + split.index());
        Map<Long, PieceNote> notes = known(identity);
        List<Target> left = targets.stream()
                .filter(target -> !notes.containsKey(target.run))
                .toList();
        if (!left.isEmpty()) {
            Streams.forEachPair(
                    left.stream(),
                    score(left, piece, rows).stream(),
                    (target, made) -> notes.put(target.run, noted(target, identity, made)));
        }
        return finished(identity, notes);
    }

    /** Returns a source partition's stored results without reading its rows, or an empty list if any run has yet to score the partition. */
    List<Finished> takeOver(String identity) {
        preflight.checkWorkspace();
        Map<Long, PieceNote> notes = known(identity);
        return notes.size() < targets.size() ? List.of() : finished(identity, notes);
    }

    /** Returns the stored results of a source partition by run id. A run that has such a result does not need to read the partition. */
    private Map<Long, PieceNote> known(String identity) {
        Map<Long, PieceNote> notes = new HashMap<>();
        targets.forEach(target -> recall(target.directory() + target.note(identity))
                .or(() -> inherit(target, identity))
                .ifPresent(note -> notes.put(target.run, note)));
        return notes;
    }

    private List<Finished> finished(String identity, Map<Long, PieceNote> notes) {
        counter.tasks().add(1);
        return targets.stream()
                .map(target -> new Finished(
                        requireNonNull(notes.get(target.run)).result(), target.directory() + target.note(identity)))
                .toList();
    }

    private PieceNote noted(Target target, String identity, PieceNote note) {
        folder.writeJson(target.directory() + target.note(identity), note);
        return note;
    }

    private Optional<PieceNote> recall(String note) {
        return Optional.of(note)
                .filter(folder::exists)
                .map(file -> folder.readJson(file, PieceNote.class))
                .filter(piece -> folder.exists(piece.result().scores().file()));
    }

    private Optional<PieceNote> inherit(Target target, String identity) {
        return target.earlierRuns.stream()
                .flatMap(run -> recall(Runs.directory(run) + target.note(identity))
                        .map(piece -> noted(
                                target,
                                identity,
                                new PieceNote(piece.result().copy(folder, run, target.directory()), piece.observed())))
                        .stream())
                .findFirst();
    }

    private List<PieceNote> score(List<Target> left, Piece piece, Consumer<Splits.Sink> rows) {
        long start = System.nanoTime();
        AtomicInteger attempts = new AtomicInteger();
        try {
            return Backoff.retry(
                    preflight.inspector()::isTransient,
                    attempt -> scoreOnce(
                            left, piece, rows, start, TaskContext.get().attemptNumber() + attempts.incrementAndGet()));
        } catch (Exception e) {
            throw failure(e, piece, attempts.get());
        }
    }

    private List<PieceNote> scoreOnce(
            List<Target> left, Piece piece, Consumer<Splits.Sink> rows, long start, int attempt) {
        try (Closer files = Closer.create()) {
            PieceScorer[] scorers = new PieceScorer[left.size()];
            Arrays.setAll(
                    scorers,
                    i -> files.register(
                            new PieceScorer(folder, left.get(i), erased, i == 0 ? counter.rows()::add : count -> {})));
            rows.accept(new Splits.Sink() {
                @Override
                public void add(Cells row) {
                    for (PieceScorer scorer : scorers) {
                        scorer.add(row);
                    }
                }

                @Override
                public void endBatch() {
                    Arrays.stream(scorers).forEach(PieceScorer::endBatch);
                }
            });
            return Arrays.stream(scorers)
                    .map(scorer -> scorer.finish(piece.label(), start, attempt))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static RuntimeException failure(Exception cause, Piece piece, int attempts) {
        if (cause instanceof DisagreementIn || Spark.isSchedulerSignal(cause)) {
            return cause instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(cause);
        }
        ShortlistException explained = Spark.explain(cause);
        return explained.code() != ShortlistException.Code.FAILED
                ? explained
                : ShortlistException.failed(
                        Message.of("Piece ")
                                .thenValue(piece.label())
                                .then(" failed" + (attempts > 1 ? " " + attempts + " times. " : ". "))
                                .then(explained.message()),
                        cause);
    }
}
