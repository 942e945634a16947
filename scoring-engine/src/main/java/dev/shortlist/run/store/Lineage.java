package dev.shortlist.run.store;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.source.Watermark;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a run relates to the one before, and what the next needs to build on it.
 *
 * @param fullReason why it read everything; null if it is incremental
 * @param fullAt when everything was last read, in milliseconds
 * @param watermark where a database's changes ended when it began
 * @param version of the rules by which its rows were read and scored
 * @param types of the columns in use
 * @param known the inputs that have held a category which the model knows
 */
@JsonIgnoreProperties("mark")
public record Lineage(
        @JsonProperty("increment") @Nullable Increment increment,
        @JsonProperty("full_reason") @Nullable String fullReason,
        @JsonProperty("full_at") long fullAt,
        @JsonProperty("watermark") @Nullable Watermark watermark,
        @JsonProperty("version") int version,
        @JsonProperty("types") Map<String, String> types,
        @JsonProperty("known") List<String> known) {
    /**
     * Raise it whenever the same row could get another key or score, or a piece records more, so that no run builds on
     * an older one.
     */
    public static final int VERSION = 3;

    /**
     * What an incremental run did.
     *
     * @param base the run that it built on
     * @param fetched the rows, and bare keys, that it took from the source
     */
    public record Increment(
            @JsonProperty("base") long base,
            @JsonProperty("entered") long entered,
            @JsonProperty("left") long left,
            @JsonProperty("rescored") long rescored,
            @JsonProperty("fetched") long fetched) {}
}
