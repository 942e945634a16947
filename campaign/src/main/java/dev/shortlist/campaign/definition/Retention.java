package dev.shortlist.campaign.definition;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.json.Fields;
import dev.shortlist.text.Ages;
import org.jspecify.annotations.Nullable;

/**
 * How long a server keeps things before it prunes them; null for as long as nobody does.
 *
 * @param runs from when a run ended
 * @param releases from the send date; after that only its contact history is left
 */
public record Retention(
        @JsonProperty("runs") @Nullable String runs,
        @JsonProperty("releases") @Nullable String releases) {

    /** The key {@code retention}, where one age stands for both. */
    static @Nullable Retention read(Fields settings) {
        return settings.isObject("retention")
                ? settings.object(
                        "retention",
                        ages -> new Retention(ages.checked("runs", Ages::parse), ages.checked("releases", Ages::parse)))
                : settings.parsed("retention", age -> {
                    Ages.parse(age);
                    return new Retention(age, age);
                });
    }
}
