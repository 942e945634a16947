package dev.shortlist.service;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.json.Fields;
import dev.shortlist.json.Json;
import dev.shortlist.model.Batch;
import dev.shortlist.model.Input;
import dev.shortlist.model.InputColumn;
import dev.shortlist.model.Reject;
import dev.shortlist.model.Result;
import dev.shortlist.model.Scorer;
import dev.shortlist.model.load.PmmlModel;
import dev.shortlist.registry.ModelVersion;
import dev.shortlist.registry.Models;
import dev.shortlist.text.TextFormat;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** Scores records that come with a request. A bad record gets an error of its own, and its neighbours their scores. */
public final class RecordScoring {
    public static final int MAX_RECORDS = 10_000;
    private static final int BATCH_ROWS = 256;
    private static final int MOST_IDLE = 8;

    private record Request(List<JsonNode> records, Models.Ranking ranking, List<String> keep) {}

    private final Models models;

    /** Making a batch takes longer than scoring a record with it, so idle ones are kept. */
    private final LoadingCache<Scorer, BlockingQueue<Batch>> idle = CacheBuilder.newBuilder()
            .maximumSize(16)
            .expireAfterAccess(Duration.ofMinutes(5))
            .build(CacheLoader.from(() -> new ArrayBlockingQueue<>(MOST_IDLE)));

    RecordScoring(Models models) {
        this.models = models;
    }

    public ObjectNode score(String reference, JsonNode body) {
        ModelVersion version = models.resolve(reference);
        Request request = Fields.read(body, "The request", RecordScoring::read);
        PmmlModel model = models.files().load(version.sha256());
        Scorer scorer = model.scorer(new Scorer.Request(
                model.results().resolve(request.ranking.over(version.rankBy())),
                request.keep.stream()
                        .map(model.results()::require)
                        .distinct()
                        .sorted(Comparator.comparing(Result::toString))
                        .toList()));
        ObjectNode response = Json.object()
                .put("model", version.name())
                .put("model_version", version.version())
                .put("engine", scorer.engineName())
                .put("ranks_by", scorer.score().toString());
        ArrayNode results = response.putArray("results");
        BlockingQueue<Batch> spare = idle.getUnchecked(scorer);
        Batch batch = Objects.requireNonNullElseGet(spare.poll(), () -> scorer.newBatch(TextFormat.TYPED, BATCH_ROWS));
        for (List<JsonNode> records : Lists.partition(request.records, BATCH_ROWS)) {
            batch.clear();
            for (int row = 0; row < records.size(); row++) {
                fill(batch, row, scorer.inputs(), records.get(row));
            }
            batch.score(records.size());
            for (int row = 0; row < records.size(); row++) {
                results.add(result(scorer, batch, row));
            }
        }
        spare.offer(batch);
        return response;
    }

    private static Request read(Fields fields) {
        JsonNode records = fields.node("records");
        if (records == null || !records.isArray()) {
            fields.problem("records must be a list, as in {\"records\": [{\"age\": 35}]}.");
        } else if (records.size() > MAX_RECORDS) {
            throw ShortlistException.tooLarge("The request has " + records.size() + " records, and the limit is "
                    + MAX_RECORDS + ". Split it, or upload them as a source and start a run.");
        }
        return new Request(
                records == null ? List.of() : ImmutableList.copyOf(records),
                new Models.Ranking(fields.text("class"), fields.text("output"), null),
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

    private static ObjectNode result(Scorer scorer, Batch batch, int row) {
        Reject reject = batch.rejectOf(row);
        if (reject != null) {
            return Json.object().put("error", reject.toString()).put("field", reject.field());
        }
        ObjectNode result = Json.object().put("score", batch.scoreOf(row));
        for (int i = 0; i < scorer.kept().size(); i++) {
            result.withObjectProperty("kept").set(scorer.kept().get(i).toString(), Json.tree(batch.keptOf(i, row)));
        }
        return result;
    }
}
