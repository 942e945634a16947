package dev.shortlist.campaign.definition;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.ShortlistException;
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
                        ages -> new Retention(
                                ages.checked("runs", Retention::checked), ages.checked("releases", Retention::checked)))
                : settings.parsed("retention", age -> new Retention(checked(age), age));
    }

    /** Zero often means "never", and would prune everything at once. */
    private static String checked(String age) {
        if (Ages.parse(age).toDays() < 1) {
            throw ShortlistException.invalid("A retention must be at least 1d. To keep everything, leave it out.");
        }
        return age;
    }
}
