package dev.shortlist.campaign.definition;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.ShortlistException;
import dev.shortlist.json.Fields;
import dev.shortlist.text.Ages;
import org.jspecify.annotations.Nullable;

/**
 * How long a server keeps runs and releases before pruning them. A null age means that the server never prunes them.
 *
 * @param runs the age of a run, counted from when it ended
 * @param releases the age of a release, counted from its send date; pruning leaves only its contact history
 */
public record Retention(
        @JsonProperty("runs") @Nullable String runs,
        @JsonProperty("releases") @Nullable String releases) {

    /** Reads the key {@code retention}. A single age, such as 90d, applies to both runs and releases. */
    static @Nullable Retention read(Fields settings) {
        return settings.isObject("retention")
                ? settings.object(
                        "retention",
                        ages -> new Retention(
                                ages.checked("runs", Retention::checked), ages.checked("releases", Retention::checked)))
                : settings.parsed("retention", age -> new Retention(checked(age), age));
    }

    /** Refuses an age under one day. Users may write zero to mean "never", but it would prune everything at once. */
    private static String checked(String age) {
        if (Ages.parse(age).toDays() < 1) {
            throw ShortlistException.invalid("A retention must be at least 1d. To keep everything, leave it out.");
        }
        return age;
    }
}
