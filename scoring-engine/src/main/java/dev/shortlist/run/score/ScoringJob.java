package dev.shortlist.run.score;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.Disagreement;
import dev.shortlist.model.Scorer;
import dev.shortlist.model.ScoringModel;
import dev.shortlist.registry.ModelFiles;
import dev.shortlist.run.plan.Plan;
import dev.shortlist.run.store.Runs;
import dev.shortlist.source.Backoff;
import dev.shortlist.source.Piece;
import dev.shortlist.spark.Cells;
import dev.shortlist.spark.Meter;
import dev.shortlist.spark.Spark;
import dev.shortlist.spark.Split;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.text.TextFormat;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;

/**
 * Scores every piece of a run. This is all that travels to executors: plain data. They load the model from the workspace.
 *
 * <p>A piece that an earlier lease finished is not read again, if its rows are known to be the same. Nor is one that
 * an earlier run scored.
 *
 * @param earlierRuns those whose pieces may be taken over
 */
public record ScoringJob(
        Folder folder,
        String directory,
        List<Long> earlierRuns,
        ExecutorPreflight preflight,
        Model model,
        RowLayout layout,
        Meter.Counter counter)
        implements Split.Task<PieceResult> {

    record Model(String sha256, Scorer.Request request, boolean compiled) implements Serializable {
        Scorer scorer(Folder folder) {
            ScoringModel loaded = new ModelFiles(folder).load(sha256);
            return compiled ? loaded.scorer(request) : loaded.referenceScorer(request, "the run uses it");
        }
    }

    /** @param fields the key, then what is kept */
    record RowLayout(TextFormat format, List<DataType> inputTypes, List<Field> fields, boolean ascending)
            implements Serializable {
        static RowLayout of(Plan plan) {
            List<DataType> inputTypes = Arrays.stream(plan.rows().schema().fields())
                    .skip(Plan.FIRST_INPUT)
                    .limit(plan.scorer().inputs().size())
                    .map(StructField::dataType)
                    .toList();
            return new RowLayout(
                    plan.table().format(),
                    inputTypes,
                    plan.fields(),
                    plan.spec().ascending());
        }
    }

    @Override
    public PieceResult run(Split split, Supplier<Iterator<Cells>> rows) {
        preflight.checkWorkspace();
        Piece piece = preflight.inspector().describe(split);
        String identity = requireNonNullElse(piece.identity(), preflight.marker() + split.index());
        String note = Runs.STAGED + "/"
                + Hashing.sha256()
                        .hashString(
                                List.of(identity, model.sha256, model.request, model.compiled, layout)
                                        .toString(),
                                UTF_8)
                + ".json";
        PieceResult result = recall(directory + note).orElseGet(() -> {
            PieceResult made = inherit(note).orElseGet(() -> score(piece, rows));
            folder.writeJson(directory + note, made);
            return made;
        });
        counter.tasks().add(1);
        return result;
    }

    private Optional<PieceResult> recall(String note) {
        return Optional.of(note)
                .filter(folder::exists)
                .map(file -> folder.readJson(file, PieceResult.class))
                .filter(piece -> folder.exists(piece.scores().file()));
    }

    private Optional<PieceResult> inherit(String note) {
        return earlierRuns.stream()
                .flatMap(run ->
                        recall(Runs.directory(run) + note).map(piece -> piece.copy(folder, run, directory)).stream())
                .findFirst();
    }

    private PieceResult score(Piece piece, Supplier<Iterator<Cells>> rows) {
        long start = System.nanoTime();
        Scorer scorer = model.scorer(folder);
        AtomicInteger attempts = new AtomicInteger();
        try {
            return Backoff.retry(
                    preflight.inspector()::isTransient,
                    attempt -> new PieceScorer(this, scorer)
                            .score(
                                    rows.get(),
                                    piece.label(),
                                    start,
                                    TaskContext.get().attemptNumber() + attempts.incrementAndGet()));
        } catch (Exception e) {
            throw failure(e, piece, attempts.get());
        }
    }

    private static RuntimeException failure(Exception cause, Piece piece, int attempts) {
        if (cause instanceof Disagreement || Spark.isSchedulerSignal(cause)) {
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
