package dev.shortlist.service;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.Caller;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Streamed;
import dev.shortlist.model.Batch;
import dev.shortlist.model.Input;
import dev.shortlist.model.Reject;
import dev.shortlist.model.Result;
import dev.shortlist.model.Scorer;
import dev.shortlist.model.ScoringModel;
import dev.shortlist.reasons.Reasons;
import dev.shortlist.reasons.RunReasons;
import dev.shortlist.registry.ModelVersion;
import dev.shortlist.registry.Models;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.run.store.Run;
import dev.shortlist.text.TextFormat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Scores the records in a request. An invalid record gets its own error, and the other records are still scored. */
public final class RecordScoring {

    private static final int BATCH_ROWS = 256;
    private static final int MAX_IDLE = 8;

    /** The most records in a request for reasons. Explaining one record can take a few hundred thousand model evaluations. */
    public static final int MAX_WITH_REASONS = 100;

    /** The result for one record: a score or a rejection. */
    public sealed interface Answer {}

    /** @param kept the extra model outputs that were requested; null if none were, as is {@code reasons} */
    public record Scored(
            double score,
            @Nullable Map<String, @Nullable Object> kept,
            @JsonUnwrapped @Nullable Reasons reasons) implements Answer {}

    /** A record that has no score, and the field at fault. */
    public record Rejected(String error, String field) implements Answer {}

    /** An answer for each record, in their order. */
    public record Response(String model, int modelVersion, String engine, String ranksBy, List<Answer> results) {}

    /** The values of one record. */
    public interface Inputs {
        /** Puts a value for each of the model's inputs in a row of the batch, or rejects that row. */
        void fill(Batch batch, int row, List<Input> inputs);
    }

    /**
     * @param keep further results of the model to give beside each score
     * @param reasonsAgainst the run against whose stored sample of customers to explain each score; null for no reasons
     */
    public record Request(
            RankOverrides ranking,
            List<String> keep,
            @Nullable Integer reasonsAgainst,
            Streamed<Inputs> records) {}

    private final ScoringEngine engine;
    private final Models models;

    /** A pool of idle batches for each scorer, because allocating a batch takes longer than scoring a record. */
    private final LoadingCache<Scorer, BlockingQueue<Batch>> idle = CacheBuilder.newBuilder()
            .maximumSize(16)
            .expireAfterAccess(Duration.ofMinutes(5))
            .build(CacheLoader.from(() -> new ArrayBlockingQueue<>(MAX_IDLE)));

    RecordScoring(ScoringEngine engine) {
        this.engine = engine;
        models = engine.models();
    }

    public Response score(Caller caller, String reference, Request request) {
        ModelVersion version = models.resolve(reference);
        ScoringModel model = models.files().load(version.sha256());
        Scorer scorer = model.scorer(new Scorer.Request(
                model.results().resolve(request.ranking.over(version.rankBy())),
                request.keep.stream()
                        .map(model.results()::require)
                        .distinct()
                        .sorted(Comparator.comparing(Result::toString))
                        .toList()));
        RunReasons reasons =
                request.reasonsAgainst == null ? null : reasonsAgainst(caller, request.reasonsAgainst, version, scorer);
        List<Answer> results = new ArrayList<>();
        BlockingQueue<Batch> spare = idle.getUnchecked(scorer);
        Batch batch = Objects.requireNonNullElseGet(spare.poll(), () -> scorer.newBatch(TextFormat.TYPED, BATCH_ROWS));
        AtomicInteger filled = new AtomicInteger();
        Runnable flush = () -> {
            int rows = filled.getAndSet(0);
            batch.score(rows);
            IntStream.range(0, rows).forEach(row -> results.add(answer(scorer, batch, row, reasons)));
            batch.clear();
        };
        request.records.forEach(record -> {
            if (filled.get() == BATCH_ROWS) {
                flush.run();
            }
            record.fill(batch, filled.getAndIncrement(), scorer.inputs());
        });
        if (filled.get() > 0) {
            flush.run();
        }
        spare.offer(batch);
        return new Response(
                version.name(),
                version.version(),
                scorer.engineName(),
                scorer.score().toString(),
                results);
    }

    /** Prepares to explain scores against a run's sample of customers. This needs access to those customers, because a crafted model's reasons could leak their inputs. */
    private RunReasons reasonsAgainst(Caller caller, long id, ModelVersion version, Scorer scorer) {
        Run run = engine.runs().get(id);
        new CustomerAccess(engine).to(caller, run).require();
        RunReasons reasons = run.spec().sha256().equals(version.sha256()) ? new RunReasons(engine, run) : null;
        if (reasons == null || !reasons.score().equals(scorer.score())) {
            throw ShortlistException.invalid(
                    "Run " + id + " was scored with " + run.spec().modelTitle() + " and ranks by "
                            + run.published().ranksBy() + ", so its sample explains no other score. Name a run of "
                            + version + ".");
        }
        return reasons;
    }

    private static Answer answer(Scorer scorer, Batch batch, int row, @Nullable RunReasons reasons) {
        Reject reject = batch.rejectOf(row);
        if (reject != null) {
            return new Rejected(reject.toString(), reject.field());
        }
        Map<String, @Nullable Object> kept = new LinkedHashMap<>();
        for (int i = 0; i < scorer.kept().size(); i++) {
            kept.put(scorer.kept().get(i).toString(), batch.keptOf(i, row));
        }
        return new Scored(
                batch.scoreOf(row),
                kept.isEmpty() ? null : kept,
                reasons == null ? null : reasons.of(batch.inputsOf(row)).orElse(null));
    }
}
