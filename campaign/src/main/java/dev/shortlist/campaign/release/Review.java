package dev.shortlist.campaign.release;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.json.Json;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an approver needs besides the release itself.
 *
 * @param settings the workspace's rules, as they applied to it
 * @param laidOut null without a layout
 * @param changes null if the campaign has had no release that was cleared for sending
 */
@JsonIgnoreProperties(ignoreUnknown = true) // A job's answer has the release beside it.
public record Review(
        Settings settings,
        Sample sample,
        @Nullable LaidOut laidOut,
        @JsonInclude(ALWAYS) @Nullable Changes changes) {

    /** A few customers from all over the list, best first, as text. */
    public record Sample(List<String> columns, List<List<@Nullable String>> rows) {}

    /**
     * The sample as the layout would give it now, with all the seeds.
     *
     * @param text the same as the lines of a CSV file
     * @param warnings such as why it cannot be given
     */
    public record LaidOut(@JsonUnwrapped Sample sample, long seeds, String text, List<String> warnings) {}

    /**
     * What differs from the campaign's last release.
     *
     * @param since that release, and {@code date} its send date
     * @param rules of the campaign, the settings, the segment and the models
     * @param steps what each rule removed
     * @param entered how many are selected only now, {@code left} only then, and {@code stayed} both times; controls included
     */
    public record Changes(
            long since,
            LocalDate date,
            List<Json.Difference> rules,
            List<Step> steps,
            long countBefore,
            @Nullable BigDecimal spendBefore,
            long entered,
            long left,
            long stayed) {}

    /** How many a rule removed then and now; null where there was no such rule. */
    public record Step(
            String step, @Nullable Long before, @Nullable Long now) {}
}
