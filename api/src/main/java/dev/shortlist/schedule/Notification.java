package dev.shortlist.schedule;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.CharMatcher;
import dev.shortlist.Message;
import dev.shortlist.access.Channel;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.release.Receipt;
import dev.shortlist.export.WrittenFile;
import dev.shortlist.run.store.RunFailure;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a webhook is told. It holds no customer's data, and no path of the server.
 *
 * @param id the same in every try, by which a receiver can drop a repeat
 * @param count how many are to be contacted, or were exported
 * @param text all of it in a sentence, which is what chat tools show
 */
public record Notification(
        @JsonProperty("id") String id,
        @JsonProperty("event") Firing.Status event,
        @JsonProperty("campaign") String campaign,
        @JsonProperty("date") LocalDate date,
        @JsonProperty("release") @Nullable Long release,
        @JsonProperty("count") @Nullable Long count,
        @JsonProperty("files") @Nullable List<WrittenFile> files,
        @JsonProperty("error") @Nullable String error,
        @JsonProperty("text") String text) {

    /** @param receipt null unless a list was written */
    public static Notification of(Firing firing, @Nullable Release release, @Nullable Receipt receipt) {
        RunFailure failure = firing.failure();
        String error = failure == null
                ? null
                : failure.inParts().shownWith(Message.Clearance.EVERYONE, Channel.COMMAND_LINE::word);
        Long count = receipt != null
                ? Long.valueOf(receipt.count())
                : release != null ? Long.valueOf(release.count()) : null;
        String list = String.format(Locale.ROOT, "release %d, of %,d customers, ", firing.release(), count);
        String news = switch (firing.status()) {
            case PENDING -> list + "waits for approval.";
            case SUCCEEDED -> list + (receipt == null ? "is ready." : "has been exported.");
            default -> firing.status() + ". " + error;
        };
        // Chat tools take angle brackets for links and mentions.
        String text =
                CharMatcher.anyOf("<>").replaceFrom(firing.campaign() + " for " + firing.date() + ": " + news, ' ');
        return new Notification(
                UUID.randomUUID().toString(),
                firing.status(),
                firing.campaign(),
                firing.date(),
                firing.release(),
                count,
                receipt == null ? null : receipt.files(),
                error,
                text);
    }
}
