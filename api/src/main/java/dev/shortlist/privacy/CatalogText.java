package dev.shortlist.privacy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.shortlist.Message;
import dev.shortlist.Problem;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.AuditLog;
import dev.shortlist.campaign.history.Approval;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.erasure.ErasedKeys;
import dev.shortlist.erasure.ErasedText;
import dev.shortlist.job.Job;
import dev.shortlist.json.Json;
import dev.shortlist.run.store.RunFailure;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Redacts erased customers from text in the catalog, such as audit details and errors. Reject examples are erased with their run's files. */
record CatalogText(Catalog catalog, ErasedKeys keys) {

    private static final Pattern JSON_TEXT = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"");

    /** One cell of a table. */
    private record Cell(long row, String text) {}

    void erase() {
        ErasedText erased = new ErasedText(keys);
        catalog.change(handle -> {
            rewrite(
                    "audit",
                    "detail",
                    "action = '" + AuditLog.LOOKED_UP + "'",
                    key -> keys.contains(key) ? ErasedText.MARK : key);
            rewrite("audit", "detail", "action = 'rejected'", erased::fromProse);
            rewrite(
                    "audit",
                    "detail",
                    "action in ('created', 'changed') and detail like '{%'",
                    document -> withoutKeys(document, erased));
            rewrite(
                    "releases",
                    "approval",
                    "state = 'rejected'",
                    stored -> Json.write(Json.read(stored, Approval.class).withReason(erased::fromProse)));
            Stream.of("runs", "firings").forEach(table -> rewrite(table, "error", "true", CatalogText::withoutValues));
            Stream.of("evaluations", "reports", "holdout_reports")
                    .forEach(table -> rewrite(table, "document", "true", this::withoutExamples));
            rewrite("jobs", "outcome", "true", CatalogText::withoutQuotedValues);
            cells("jobs", "outcome", "true").stream()
                    .filter(job -> answersWithKey(job.text))
                    .forEach(job -> handle.execute("delete from jobs where id = ?", job.row));
            cells("jobs", "work", "status = 'ended'").stream()
                    .filter(job -> keys.contains(
                            Json.read(job.text, JsonNode.class).path("key").textValue()))
                    .forEach(job -> handle.execute("delete from jobs where id = ?", job.row));
            // A database source is read in key ranges, and each range's label contains its first and last keys.
            catalog
                    .list(
                            String.class,
                            "select distinct label from pieces where run in (select id from runs where spec like '%\"jdbc:%')")
                    .stream()
                    .filter(label -> !erased.fromLabel(label).equals(label))
                    .forEach(label -> handle.execute(
                            "update pieces set label = ? where label = ?", erased.fromLabel(label), label));
        });
    }

    /** Lists the definitions, runs and releases whose filter or query names an erased key. Redacting the key would change their meaning. */
    List<String> stillNamingThem() {
        ErasedText erased = new ErasedText(keys);
        return catalog.read(handle -> handle
                .select(
                        "select kind || ' ' || name, document from definitions union all select 'run ' || id, spec from runs union all select 'release ' || id, document from releases")
                .map((row, context) -> Map.entry(row.getString(1), row.getString(2)))
                .stream()
                .filter(thing -> {
                    JsonNode document = Json.read(thing.getValue(), JsonNode.class);
                    return Stream.of("where", "query")
                            .flatMap(key -> document.findValuesAsText(key).stream())
                            .anyMatch(text -> !erased.fromProse(text).equals(text));
                })
                .map(Map.Entry::getKey)
                .toList());
    }

    /** Redacts erased keys from the strings of a JSON document. Numbers are left alone, because a number in a definition is not a key. */
    private static String withoutKeys(String document, ErasedText erased) {
        return JSON_TEXT.matcher(document).replaceAll(text -> Matcher.quoteReplacement(erased.fromProse(text.group())));
    }

    private static String withoutValues(String stored) {
        RunFailure failure = Json.read(stored, RunFailure.class);
        Message without = ErasedText.withoutValues(failure.inParts());
        return without.equals(failure.inParts())
                ? stored
                : Json.write(RunFailure.of(ShortlistException.of(
                        failure.badInput() ? ShortlistException.Code.INVALID : ShortlistException.Code.FAILED,
                        List.of(without),
                        null)));
    }

    private static String withoutQuotedValues(String stored) {
        Job.Outcome outcome = Json.read(stored, Job.Outcome.class);
        return Json.write(new Job.Outcome(
                outcome.answer(),
                outcome.code(),
                outcome.problems().stream()
                        .map(problem -> new Problem(
                                ErasedText.withoutValues(problem.message()),
                                problem.field(),
                                ErasedText.withoutValues(problem.atField())))
                        .toList()));
    }

    private String withoutExamples(String stored) {
        JsonNode measurement = Json.read(stored, JsonNode.class);
        ArrayNode examples = (ArrayNode) measurement.at("/outcomes/unmatched_examples");
        int before = examples.size();
        examples.removeIf(example -> keys.contains(example.asText()));
        return examples.size() == before ? stored : measurement.toString();
    }

    private boolean answersWithKey(String stored) {
        Job.Answer answer = Json.read(stored, Job.Outcome.class).answer();
        return answer != null
                && !String.valueOf(answer.path()).startsWith("releases/")
                && hasKey(Json.read(answer.document(), JsonNode.class));
    }

    private boolean hasKey(JsonNode node) {
        return keys.contains(node.textValue()) || node.valueStream().anyMatch(this::hasKey);
    }

    private void rewrite(String table, String column, String condition, UnaryOperator<String> change) {
        for (Cell cell : cells(table, column, condition)) {
            String changed = change.apply(cell.text);
            if (!changed.equals(cell.text)) {
                catalog.execute("update " + table + " set " + column + " = ? where id = ?", changed, cell.row);
            }
        }
    }

    private List<Cell> cells(String table, String column, String condition) {
        return catalog.list(
                Cell.class,
                "select id as row, " + column + " as text from " + table + " where " + column + " is not null and "
                        + condition);
    }
}
