package dev.shortlist.campaign.measure;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/** Accounts for every row of a source of outcomes. Matched and unmatched count keys. */
public record OutcomeCounts(
        @JsonProperty("rows") long rows,
        @JsonProperty("keys") long keys,
        @JsonProperty("matched") long matched,
        @JsonProperty("unmatched") long unmatched,
        @JsonProperty("unmatched_rows") long unmatchedRows,
        @JsonProperty("rows_without_key") long rowsWithoutKey,
        @JsonProperty("unreadable_rows") long unreadableRows,
        @JsonProperty("unmatched_examples") List<String> unmatchedExamples,
        @JsonProperty("source") String source) {
    OutcomeCounts withoutExamples() {
        return new OutcomeCounts(
                rows, keys, matched, unmatched, unmatchedRows, rowsWithoutKey, unreadableRows, List.of(), source);
    }
}
