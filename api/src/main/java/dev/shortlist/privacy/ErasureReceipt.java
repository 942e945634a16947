package dev.shortlist.privacy;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.erasure.Erasures;
import dev.shortlist.json.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * A record of what an erasure did. The receipt contains no customer key.
 *
 * @param keys the number of keys requested; {@code found} is how many of them were in a run or release
 * @param runs the IDs of the runs that lost rows; {@code releases} is the same for releases
 * @param exports the past exports that contained any of the customers, which Shortlist cannot recall
 * @param uncheckedExports other exports that may have contained the customers: holdouts, training sets, and removed runs and releases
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

    /** The number of rows removed from published runs and releases, by kind of row. */
    public record Removed(
            @JsonProperty("scores") long scores,
            @JsonProperty("rejects") long rejects,
            @JsonProperty("samples") long samples,
            @JsonProperty("decisions") long decisions) {}

    /**
     * A past export that contained erased customers.
     *
     * @param customers the number of erased customers in the export
     */
    public record Export(
            @JsonProperty("subject") String subject,
            @JsonProperty("at") Instant at,
            @JsonProperty("actor") String actor,
            @JsonProperty("detail") String detail,
            @JsonProperty("customers") long customers) {}

    /**
     * The result of the cleanup that follows the erasure's commit.
     *
     * @param uploadedRows the number of rows removed from uploads, by source
     * @param stillNamedIn the items whose filters or non-key columns name an erased key, which only their authors can
     *     change
     * @param waitsFor the reasons why the cleanup cannot finish yet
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
