package dev.shortlist.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.hash.Hashing;
import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.Disagreement;
import dev.shortlist.model.PmmlModel;
import dev.shortlist.model.Scorer;
import dev.shortlist.registry.LoadedModels;
import dev.shortlist.rows.Field;
import dev.shortlist.source.Backoff;
import dev.shortlist.source.Piece;
import dev.shortlist.spark.Meter;
import dev.shortlist.spark.Spark;
import dev.shortlist.spark.Tasks;
import dev.shortlist.text.TextFormat;
import dev.shortlist.workspace.Folder;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/**
 * Scores every piece of a run. This is all that travels to executors: plain data, and the model as bytes.
 *
 * <p>A piece that an earlier lease finished is not read again, if its rows are known to be the same. Nor is one that
 * the run {@code base} scored.
 */
record ScoringJob(
        Folder folder,
        String directory,
        @Nullable Long base,
        Reach reach,
        String sha256,
        Broadcast<byte[]> pmml,
        Scorer.Request request,
        boolean compiled,
        boolean ascending,
        TextFormat format,
        List<DataType> inputTypes,
        List<Field> fields,

        Piece.Inspector inspector,
        Meter.Counter counter)
        implements Serializable {

    /** @param pieceCount told how many pieces there are, before any is read */
    static List<PieceResult> run(
            Spark spark,
            Folder folder,
            Plan plan,
            long run,
            @Nullable Long base,
            byte[] model,
            Meter.Counter counter,
            IntConsumer pieceCount) {
        Broadcast<byte[]> pmml = spark.context().broadcast(model);
        try {
            Scorer scorer = plan.scorer();
            List<DataType> inputTypes = Arrays.stream(plan.rows().schema().fields())
                    .skip(Plan.FIRST_INPUT)
                    .limit(scorer.inputs().size())
                    .map(StructField::dataType)
                    .toList();
            String directory = Runs.directory(run);

            ScoringJob job = new ScoringJob(
                    folder,
                    directory,
                    base,
                    Reach.prove(spark, folder, directory, plan.table().pieces()),
                    plan.spec().sha256(),
                    pmml,
                    scorer.request(),
                    scorer.isCompiled(),
                    plan.spec().ascending(),
                    plan.table().format(),
                    inputTypes,
                    plan.fields(),
                    plan.table().pieces(),
                    counter);
            Pieces pieces = new Pieces(plan.rows().queryExecution().toRdd(), job);
            pieceCount.accept(pieces.getNumPartitions());
            return Tasks.collect(pieces.toJavaRDD(), job.inspector.concurrency());
        } finally {
            pmml.destroy(false);
        }
    }

    private PieceResult score(RDD<InternalRow> rows, Partition partition, TaskContext task) {
        reach.checkWorkspace();
        Piece piece = inspector.describe(partition);
        String note = Runs.STAGED + "/"
                + Hashing.sha256()
                        .hashString(
                                List.of(
                                                requireNonNullElse(
                                                        piece.identity(), reach.marker() + partition.index()),
                                                sha256,
                                                request,
                                                compiled,
                                                format,
                                                inputTypes,
                                                fields)
                                        .toString(),
                                UTF_8)
                + ".json";
        return recall(directory + note).orElseGet(() -> {
            PieceResult result = inherit(note).orElseGet(() -> read(rows, partition, task, piece));
            folder.writeJson(directory + note, result);
            return result;
        });
    }

    private Optional<PieceResult> recall(String note) {
        return Optional.of(note)
                .filter(folder::exists)
                .map(file -> folder.readJson(file, PieceResult.class))
                .filter(piece -> folder.exists(piece.staged()));
    }

    private Optional<PieceResult> inherit(String note) {
        return Optional.ofNullable(base)
                .flatMap(run -> recall(Runs.directory(run) + note).map(piece -> piece.copy(folder, run, directory)));
    }

    private PieceResult read(RDD<InternalRow> rows, Partition partition, TaskContext task, Piece piece) {
        long start = System.nanoTime();

        PmmlModel model = LoadedModels.get(sha256, pmml::value);
        Scorer scorer = compiled ? model.scorer(request) : model.referenceScorer(request, "the run uses it");
        AtomicInteger attempts = new AtomicInteger();
        try {
            return Backoff.retry(
                    inspector::isPassing,
                    attempt -> new PieceScorer(this, scorer)
                            .score(
                                    rows.iterator(partition, task),
                                    piece.label(),
                                    start,
                                    task.attemptNumber() + attempts.incrementAndGet()));

        } catch (Exception e) {
            throw failure(e, piece, attempts.get());
        }
    }

    private static RuntimeException failure(Exception cause, Piece piece, int attempts) {
        if (cause instanceof Disagreement
                || cause instanceof TaskKilledException
                || Throwables.getCausalChain(cause).stream()
                        .anyMatch(org.apache.spark.shuffle.FetchFailedException.class::isInstance)) {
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

    /** An RDD of its own, since a piece must be known before it is opened, and may have to be opened again. */
    private static final class Pieces extends RDD<PieceResult> {
        private static final long serialVersionUID = 1L;
        private final RDD<InternalRow> rows;
        private final ScoringJob job;

        Pieces(RDD<InternalRow> rows, ScoringJob job) {
            super(rows, ClassTag.apply(PieceResult.class));
            this.rows = rows;
            this.job = job;
        }

        @Override
        public Partition[] getPartitions() {
            return rows.partitions();
        }

        @Override
        public scala.collection.Iterator<PieceResult> compute(Partition partition, TaskContext task) {
            PieceResult result = job.score(rows, partition, task);
            job.counter.tasks().add(1);
            return CollectionConverters.asScala(List.of(result).iterator());
        }
    }
}
