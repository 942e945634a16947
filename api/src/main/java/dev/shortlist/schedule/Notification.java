package dev.shortlist.schedule;

import static dev.shortlist.Texts.formatted;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.CharMatcher;
import dev.shortlist.Message;
import dev.shortlist.access.Frontend;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.release.Receipt;
import dev.shortlist.export.WrittenFile;
import dev.shortlist.run.store.RunFailure;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The payload that is posted to a webhook. It contains no customer data and no server paths.
 *
 * @param id stays the same across retries, so that a receiver can drop duplicates
 * @param count the number of customers to contact, or exported; {@code withheld} is how many more the export left out
 * @param text a one-line summary, which chat tools display
 */
public record Notification(
        @JsonProperty("id") String id,
        @JsonProperty("event") Firing.Status event,
        @JsonProperty("campaign") String campaign,
        @JsonProperty("date") LocalDate date,
        @JsonProperty("release") @Nullable Long release,
        @JsonProperty("count") @Nullable Long count,
        @JsonProperty("withheld") @Nullable Long withheld,
        @JsonProperty("files") @Nullable List<WrittenFile> files,
        @JsonProperty("warnings") List<String> warnings,
        @JsonProperty("error") @Nullable String error,
        @JsonProperty("text") String text) {

    /**
     * @param release null if the schedule's occurrence ended without a list
     * @param receipt null unless a list was written
     */
    public static Notification of(Firing firing, @Nullable Release release, @Nullable Receipt receipt) {
        RunFailure failure = firing.failure();
        String error = failure == null
                ? null
                : failure.inParts()
                        .shownWith(Message.Clearance.EVERYONE, Frontend.COMMAND_LINE::word)
                        .replace(Message.WITHHELD, "(see the schedule)");
        Long count = release == null ? null : Long.valueOf(receipt == null ? release.count() : receipt.count());
        List<String> warnings = receipt == null ? List.of() : receipt.warnings();
        String news = count == null
                ? firing.status() + ". " + error
                : formatted("release %d, of %,d customers, %s", firing.release(), count, outcome(firing, receipt));
        String summary = firing.campaign() + " for " + firing.date() + ": " + news
                + warnings.stream().map(warning -> " " + warning).collect(joining());
        // Chat tools take angle brackets for links and mentions.
        String text = CharMatcher.anyOf("<>").replaceFrom(summary, ' ');
        return new Notification(
                UUID.randomUUID().toString(),
                firing.status(),
                firing.campaign(),
                firing.date(),
                firing.release(),
                count,
                receipt == null ? null : Long.valueOf(receipt.withheld()),
                receipt == null ? null : receipt.files(),
                warnings,
                error,
                text);
    }

    private static String outcome(Firing firing, @Nullable Receipt receipt) {
        if (receipt == null) {
            return firing.status() == Firing.Status.PENDING ? "waits for approval." : "is ready.";
        }
        return "has been exported."
                + (receipt.withheld() == 0 ? "" : formatted(" %,d more were withheld.", receipt.withheld()));
    }
}
