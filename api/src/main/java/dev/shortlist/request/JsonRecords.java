package dev.shortlist.request;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.json.Fields;
import dev.shortlist.json.Json;
import dev.shortlist.model.Batch;
import dev.shortlist.model.Input;
import dev.shortlist.model.InputColumn;
import dev.shortlist.model.Reject;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.service.RecordScoring;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Records to score, as a request gives them in JSON. */
public final class JsonRecords {
    public static final int MAX_RECORDS = 10_000;
    private static final String RECORDS = "records";

    private JsonRecords() {}

    /** Parses a scoring request. The body is read twice, because the options may follow the records, and the records are streamed. */
    public static RecordScoring.Request read(byte[] body) {
        AtomicInteger count = new AtomicInteger();
        JsonNode withoutRecords = Json.parse(body, RECORDS, record -> {
            if (count.incrementAndGet() > MAX_RECORDS) {
                throw ShortlistException.tooLarge("The request has too many records: the limit is " + MAX_RECORDS
                        + ". Split it, or upload them as a source and start a run.");
            }
        });
        return Fields.read(withoutRecords, "The request", fields -> {
            JsonNode records = fields.node(RECORDS);
            if (records == null || !records.isArray()) {
                fields.problem("records must be a list, as in {\"records\": [{\"age\": 35}]}.");
            }
            Integer reasons = fields.integer("reasons_against", 1, Integer.MAX_VALUE);
            if (reasons != null && count.get() > RecordScoring.MAX_WITH_REASONS) {
                fields.problem(
                        "reasons_against",
                        "reasons are given for up to " + RecordScoring.MAX_WITH_REASONS
                                + " records at once. Split the request.");
            }
            return new RecordScoring.Request(
                    new RankOverrides(fields.text("class"), fields.text("output"), null),
                    requireNonNullElse(fields.texts("keep"), List.of()),
                    reasons,
                    each -> Json.parse(body, RECORDS, record -> each.accept(inputsOf(record))));
        });
    }

    /** Returns a request to score one record with the model's own ranking settings. {@code valueAt} gives each input's value by its position. */
    public static RecordScoring.Request of(List<String> inputs, IntFunction<@Nullable JsonNode> valueAt) {
        ObjectNode record = Json.object();
        IntStream.range(0, inputs.size()).forEach(i -> record.set(inputs.get(i), valueAt.apply(i)));
        return new RecordScoring.Request(RankOverrides.NONE, List.of(), null, each -> each.accept(inputsOf(record)));
    }

    private static RecordScoring.Inputs inputsOf(JsonNode record) {
        return (batch, row, inputs) -> fill(batch, row, inputs, record);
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
                    String reason = "can be read in two ways; write a number like 1234.5, or a date like 2027-01-15";
                    batch.reject(row, new Reject(name, reason, value.textValue()));
                }
            }
        }
    }

    private static JsonNode loosely(String name, JsonNode record) {
        List<String> found = Names.matches(name, ImmutableList.copyOf(record.fieldNames()));
        return record.path(found.size() == 1 ? found.get(0) : name);
    }
}
