package dev.shortlist.privacy;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.erasure.Erasures;
import dev.shortlist.json.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What an erasure did. It holds no key.
 *
 * @param keys how many it was given, and {@code found} how many of those some run or release had
 * @param runs those that lost rows; likewise {@code releases}
 * @param exports the lists that had any of the customers, which are out of Shortlist's reach
 * @param uncheckedExports what else has been exported and may have had them: holdouts, and runs that are gone
 */
public record ErasureReceipt(
        @JsonProperty("keys") long keys,
        @JsonProperty("found") long found,
        @JsonProperty("already_erased") long alreadyErased,
        @JsonProperty("removed") Removed removed,
        @JsonProperty("runs") List<Long> runs,
        @JsonProperty("releases") List<Long> releases,
        @JsonProperty("exports") List<Export> exports,
        @JsonProperty("unchecked_exports") List<String> uncheckedExports,
        @JsonUnwrapped Cleanup cleanup) {

    /** How many rows went from what is published. */
    public record Removed(
            @JsonProperty("scores") long scores,
            @JsonProperty("rejects") long rejects,
            @JsonProperty("samples") long samples,
            @JsonProperty("decisions") long decisions) {}

    /**
     * A list that left.
     *
     * @param customers how many of the erased it had
     */
    public record Export(
            @JsonProperty("subject") String subject,
            @JsonProperty("at") Instant at,
            @JsonProperty("actor") String actor,
            @JsonProperty("detail") String detail,
            @JsonProperty("customers") long customers) {}

    /**
     * What was done after the commit.
     *
     * @param uploadedRows by source
     * @param stillNamedIn the things whose filters name an erased key, which only their authors can change
     * @param waitsFor what keeps it from being done
     */
    public record Cleanup(
            @JsonProperty("uploaded_rows") Map<String, Long> uploadedRows,
            @JsonProperty("still_named_in") List<String> stillNamedIn,
            @JsonProperty("waits_for") List<String> waitsFor) {
        static final Cleanup NOT_YET = new Cleanup(Map.of(), List.of(), List.of());
    }

    public static ErasureReceipt of(Erasures.Entry erasure) {
        return Json.read(erasure.receipt(), ErasureReceipt.class);
    }

    ErasureReceipt with(Cleanup done) {
        return new ErasureReceipt(keys, found, alreadyErased, removed, runs, releases, exports, uncheckedExports, done);
    }
}
