package dev.shortlist.privacy;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.campaign.release.Explanation;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that a workspace holds under one key. Each list has the newest first.
 *
 * @param inHoldout by today's settings
 * @param samples the inputs that runs kept of them, to explain other customers' scores against
 * @param contacts the releases that they were to be sent; {@code bounces} are those of them that came back
 * @param unread the uploads that could not be searched, and why
 */
public record CustomerRecord(
        String key,
        String entity,
        boolean erased,
        boolean inHoldout,
        List<Score> scores,
        List<Rejection> rejects,
        List<Sampled> samples,
        List<Decided> decisions,
        List<Contact> contacts,
        List<Contact> bounces,
        List<UploadedRow> uploads,
        List<String> unread) {

    /** @param kept by column */
    public record Score(
            long run,
            @Nullable String segment,
            String model,
            Instant asOf,
            double score,
            long rank,
            Map<String, @Nullable Object> kept) {}

    /** Why a run gave them no score. */
    public record Rejection(
            long run,
            String model,
            Instant asOf,
            String field,
            String reason,
            @Nullable String value) {}

    /** @param inputs by name */
    public record Sampled(long run, Map<String, @Nullable String> inputs) {}

    /** @param status that of the release */
    public record Decided(
            String campaign,
            LocalDate date,
            String status,
            @JsonUnwrapped Explanation explanation) {}

    /** @param exportedAt null if the list has not left */
    public record Contact(
            long release,
            String campaign,
            LocalDate date,
            @Nullable String offer,
            String cell,
            @Nullable Instant exportedAt) {}

    /** @param replaced whether the source has had a newer file since */
    public record UploadedRow(String source, boolean replaced, Map<String, @Nullable String> row) {}
}
