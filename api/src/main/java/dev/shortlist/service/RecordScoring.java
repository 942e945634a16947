package dev.shortlist.service;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ImmutableList;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.json.Fields;
import dev.shortlist.json.Json;
import dev.shortlist.json.Streamed;
import dev.shortlist.model.Batch;
import dev.shortlist.model.Input;
import dev.shortlist.model.InputColumn;
import dev.shortlist.model.Reject;
import dev.shortlist.model.Result;
import dev.shortlist.model.Scorer;
import dev.shortlist.model.load.PmmlModel;
import dev.shortlist.registry.ModelVersion;
import dev.shortlist.registry.Models;
import dev.shortlist.registry.RankOverrides;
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

/** Scores records that come with a request. A bad record gets an error of its own, and its neighbours their scores. */
public final class RecordScoring {
    public static final int MAX_RECORDS = 10_000;
    private static final String RECORDS = "records";
    private static final int BATCH_ROWS = 256;
    private static final int MAX_IDLE = 8;

    /** What a record comes to. */
    public sealed interface Answer {}

    /** @param kept the further results that were asked for, if any */
    public record Scored(double score, @Nullable Map<String, @Nullable Object> kept) implements Answer {}

    /** A record that has no score, and the field at fault. */
    public record Rejected(String error, String field) implements Answer {}

    /** An answer for each record, in their order. */
    public record Response(String model, int modelVersion, String engine, String ranksBy, List<Answer> results) {}

    private record Request(RankOverrides ranking, List<String> keep) {}

    private final Models models;

    /** Making a batch takes longer than scoring a record with it, so idle ones are kept. */
    private final LoadingCache<Scorer, BlockingQueue<Batch>> idle = CacheBuilder.newBuilder()
            .maximumSize(16)
            .expireAfterAccess(Duration.ofMinutes(5))
            .build(CacheLoader.from(() -> new ArrayBlockingQueue<>(MAX_IDLE)));

    RecordScoring(Models models) {
        this.models = models;
    }

    /** The body is parsed twice, since what to score by may come after the records, which are never held together. */
    public Response score(String reference, byte[] body) {
        ModelVersion version = models.resolve(reference);
        AtomicInteger count = new AtomicInteger();
        JsonNode withoutRecords = Json.parse(body, RECORDS, record -> {
            if (count.incrementAndGet() > MAX_RECORDS) {
                throw ShortlistException.tooLarge("The request has too many records: the limit is " + MAX_RECORDS
                        + ". Split it, or upload them as a source and start a run.");
            }
        });
        return score(
                version,
                Fields.read(withoutRecords, "The request", RecordScoring::read),
                each -> Json.parse(body, RECORDS, each));
    }

    public Answer scoreOne(String reference, JsonNode record) {
        return score(
                        models.resolve(reference),
                        new Request(new RankOverrides(null, null, null), List.of()),
                        each -> each.accept(record))
                .results()
                .get(0);
    }

    private Response score(ModelVersion version, Request request, Streamed<JsonNode> records) {
        PmmlModel model = models.files().load(version.sha256());
        Scorer scorer = model.scorer(new Scorer.Request(
                model.results().resolve(request.ranking.over(version.rankBy())),
                request.keep.stream()
                        .map(model.results()::require)
                        .distinct()
                        .sorted(Comparator.comparing(Result::toString))
                        .toList()));
        List<Answer> results = new ArrayList<>();
        BlockingQueue<Batch> spare = idle.getUnchecked(scorer);
        Batch batch = Objects.requireNonNullElseGet(spare.poll(), () -> scorer.newBatch(TextFormat.TYPED, BATCH_ROWS));
        AtomicInteger filled = new AtomicInteger();
        Runnable flush = () -> {
            int rows = filled.getAndSet(0);
            batch.score(rows);
            IntStream.range(0, rows).forEach(row -> results.add(answer(scorer, batch, row)));
            batch.clear();
        };
        records.forEach(record -> {
            if (filled.get() == BATCH_ROWS) {
                flush.run();
            }
            fill(batch, filled.getAndIncrement(), scorer.inputs(), record);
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

    private static Request read(Fields fields) {
        JsonNode records = fields.node(RECORDS);
        if (records == null || !records.isArray()) {
            fields.problem("records must be a list, as in {\"records\": [{\"age\": 35}]}.");
        }
        return new Request(
                new RankOverrides(fields.text("class"), fields.text("output"), null),
                requireNonNullElse(fields.texts("keep"), List.of()));
    }

    private static void fill(Batch batch, int row, List<Input> inputs, JsonNode record) {
        if (!record.isObject()) {
            batch.reject(row, new Reject("record", "is not an object of inputs and values", null));
        }
        for (int i = 0; i < inputs.size(); i++) {
            String name = inputs.get(i).name();
            InputColumn column = batch.column(i);
            column.setMissing(row);
            JsonNode value =
                    record.has(name) || batch.rejectOf(row) != null ? record.path(name) : loosely(name, record);
            if (value.isMissingNode()) {
                // A misspelt name would otherwise be scored as a missing value.
                batch.reject(row, new Reject(name, "is not in the record; send null if it is missing", null));
            } else if (value.isContainerNode()) {
                batch.reject(row, new Reject(name, "is not a single value", null));
            } else if (value.isBoolean()) {
                column.setBoolean(row, value.booleanValue());
            } else if (value.isIntegralNumber() && value.canConvertToLong()) {
                column.setLong(row, value.longValue());
            } else if (value.isNumber()) {
                column.setDouble(row, value.doubleValue());
            } else if (value.isTextual()) {
                try {
                    column.setText(row, value.textValue());
                } catch (ShortlistException e) {
                    batch.reject(
                            row,
                            new Reject(
                                    name,
                                    "can be read in two ways; send a JSON number, or a date like 2027-01-15",
                                    value.textValue()));
                }
            }
        }
    }

    private static JsonNode loosely(String name, JsonNode record) {
        List<String> found = Names.matches(name, ImmutableList.copyOf(record.fieldNames()));
        return record.path(found.size() == 1 ? found.get(0) : name);
    }

    private static Answer answer(Scorer scorer, Batch batch, int row) {
        Reject reject = batch.rejectOf(row);
        if (reject != null) {
            return new Rejected(reject.toString(), reject.field());
        }
        Map<String, @Nullable Object> kept = new LinkedHashMap<>();
        for (int i = 0; i < scorer.kept().size(); i++) {
            kept.put(scorer.kept().get(i).toString(), batch.keptOf(i, row));
        }
        return new Scored(batch.scoreOf(row), kept.isEmpty() ? null : kept);
    }
}
