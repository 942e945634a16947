package dev.shortlist.source;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a table's changes ended when a run began, with what the next run needs to tell that it has missed none.
 *
 * @param position a timestamp in epoch microseconds, or a change log's sequence number
 * @param takenAt when the watermark was taken, in epoch milliseconds
 * @param gaps the numbers below the position that a log lacked; their transactions may yet commit
 * @param lastEntries hashes of the log's last entries by sequence number, used to detect a log whose numbering has restarted
 * @param deletions the newest timestamp in the table of deleted keys, or its row count if it has no timestamp column; null if neither is available
 */
public record Watermark(
        @JsonProperty("position") long position,
        @JsonProperty("taken_at") long takenAt,
        @JsonProperty("gaps") List<Gap> gaps,
        @JsonProperty("last_entries") Map<Long, Long> lastEntries,
        @JsonProperty("deletions") @Nullable Long deletions) {
    /** An inclusive range of sequence numbers missing from a change log, and when the gap was first seen. */
    public record Gap(
            @JsonProperty("from") long from,
            @JsonProperty("to") long to,
            @JsonProperty("seen_at") long seenAt) {}
}
