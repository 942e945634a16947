package dev.shortlist.source;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Splitter;
import dev.shortlist.json.Fields;
import dev.shortlist.text.Ages;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How to find what has changed in a source.
 *
 * @param updated the column that holds when a row last changed
 * @param overlap how far before the watermark to start reading: an age such as 2d or, for a log, a count of sequence numbers
 * @param deleted a table of deleted keys; without such a table, deletions are found by comparing keys
 * @param log a change log table, used in place of {@code updated} and {@code deleted}
 * @param fullEvery the longest time between full reads; the runs in between are incremental
 */
public record Changes(
        @JsonProperty("updated") @Nullable String updated,
        @JsonProperty("overlap") String overlap,
        @JsonProperty("deleted") @Nullable String deleted,
        @JsonProperty("deleted_key") @Nullable String deletedKey,
        @JsonProperty("deleted_at") @Nullable String deletedAt,
        @JsonProperty("log") @Nullable String log,
        @JsonProperty("log_key") @Nullable String logKey,
        @JsonProperty("sequence") @Nullable String sequence,
        @JsonProperty("full_every") String fullEvery)
        implements Serializable {
    /** The defaults for a source that has no {@code changes} setting. */
    public static final Changes UNSTATED = new Changes(null, "2d", null, null, null, null, null, null, "7d");

    static Changes read(Fields fields) {
        String log = fields.text("log");
        Changes changes = new Changes(
                fields.text("updated"),
                log == null
                        ? requireNonNullElse(fields.checked("overlap", Ages::parse), UNSTATED.overlap)
                        : Objects.toString(fields.integer("overlap", 0, Integer.MAX_VALUE), "0"),
                fields.text("deleted"),
                fields.text("deleted_key"),
                fields.text("deleted_at"),
                log,
                fields.text("log_key"),
                fields.text("sequence"),
                requireNonNullElse(fields.checked("full_every", Ages::parse), UNSTATED.fullEvery));
        if (log != null && changes.updated != null) {
            fields.problem("give updated or log, not both.");
        }
        for (String pair : List.of(
                "log sequence",
                "sequence log",
                "log_key log",
                "deleted updated",
                "deleted_key deleted",
                "deleted_at deleted")) {
            List<String> keys = Splitter.on(' ').splitToList(pair);
            if (fields.node(keys.get(0)) != null && fields.node(keys.get(1)) == null) {
                fields.problem(keys.get(0), keys.get(0) + " needs " + keys.get(1) + ".");
            }
        }
        return changes;
    }

    /** Whether a database is to be asked for its changes. */
    public boolean hasFeed() {
        return updated != null || log != null;
    }
}
