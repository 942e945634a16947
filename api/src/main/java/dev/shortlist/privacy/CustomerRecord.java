package dev.shortlist.privacy;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.campaign.definition.Channel;
import dev.shortlist.campaign.release.Explanation;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All the data that a workspace holds under one key. Each list is ordered newest first.
 *
 * @param inHoldout whether the customer is in the holdout under the current settings
 * @param samples the customer's model inputs that runs kept in their background sample, to explain other scores
 * @param contacts the releases that selected the customer for contact; {@code bounces} are the undelivered ones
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

    /**
     * @param score null, like the rank, in a run with no model
     * @param kept the values of the columns that the run stored beside the score, by column name
     */
    public record Score(
            long run,
            @Nullable String segment,
            String model,
            Instant asOf,
            @Nullable Double score,
            @Nullable Long rank,
            Map<String, @Nullable Object> kept) {}

    /** Why a run gave the customer no score. */
    public record Rejection(
            long run,
            String model,
            Instant asOf,
            String field,
            String reason,
            @Nullable String value) {}

    /** @param inputs the customer's model input values, by input name */
    public record Sampled(long run, Map<String, @Nullable String> inputs) {}

    /** @param status the release's status */
    public record Decided(
            String campaign,
            LocalDate date,
            String status,
            @JsonUnwrapped Explanation explanation) {}

    /** @param exportedAt when the release's list was exported; null if it has not been */
    public record Contact(
            long release,
            String campaign,
            LocalDate date,
            @Nullable String offer,
            String cell,
            @Nullable Channel channel,
            @Nullable Instant exportedAt) {}

    /** @param replaced whether a newer upload has replaced the file that holds this row */
    public record UploadedRow(String source, boolean replaced, Map<String, @Nullable String> row) {}
}
