package dev.shortlist.run.store;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.source.Watermark;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a run relates to the previous run, and what the next incremental run needs in order to build on this run.
 *
 * @param fullReason why the run read every row; null if the run was incremental
 * @param fullAt the time of the last full run, in epoch milliseconds
 * @param watermark the latest update time or change log number in the database when the run began
 * @param version the version of the rules by which the run read and scored its rows
 * @param types the type of each column in use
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
     * Increase this version whenever the same row could get a different key or score, or a partition's result holds
     * more data, so that no incremental run builds on an incompatible run.
     */
    public static final int VERSION = 3;

    /**
     * What an incremental run did.
     *
     * @param base the run that it built on
     * @param fetched how many changed rows it read from the source, plus the keys that it read to detect deletions
     */
    public record Increment(
            @JsonProperty("base") long base,
            @JsonProperty("entered") long entered,
            @JsonProperty("left") long left,
            @JsonProperty("rescored") long rescored,
            @JsonProperty("fetched") long fetched) {}
}
