package dev.shortlist.campaign.release;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.Nulls;
import dev.shortlist.Names;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.json.Json;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an approver needs besides the release itself.
 *
 * @param settings the workspace's settings when the release was made
 * @param changes null if the campaign has had no release that was cleared for sending
 */
@JsonIgnoreProperties(ignoreUnknown = true) // A job's answer has the release beside it.
public record Review(
        Settings settings,
        Sample sample,
        @JsonUnwrapped Files files,
        @JsonInclude(ALWAYS) @Nullable Changes changes) {

    /** A few customers from all over the list, best first, as text. */
    public record Sample(List<String> columns, List<List<@Nullable String>> rows) {}

    /**
     * A sample of the exported files of each layout.
     *
     * @param laidOut the sample in the campaign's layout; null if no file has that layout
     * @param laidOutByOffer the samples of the offers that have their own layouts
     */
    public record Files(
            @Nullable LaidOut laidOut,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
            Map<String, LaidOut> laidOutByOffer) {
        /** Returns every sample under a heading for it, such as "Offer meat, as exported". */
        public Map<String, LaidOut> byHeading() {
            Map<String, LaidOut> all = new LinkedHashMap<>();
            laidOutByOffer.forEach(
                    (offer, sample) -> all.put("Offer " + offer + ", as exported" + sample.inFiles(), sample));
            if (laidOut != null) {
                all.put((all.isEmpty() ? "As exported" : "The other offers, as exported") + laidOut.inFiles(), laidOut);
            }
            return all;
        }
    }

    /**
     * Sample rows as the export file would show them now, with all the seed addresses (the sender's own staff).
     *
     * @param text the same rows as the lines of a CSV file
     * @param files the names of the files into which these rows are split; empty if the whole list is one file
     * @param warnings warnings about the sample, such as why the layout could not be applied
     */
    public record LaidOut(
            @JsonUnwrapped Sample sample,
            long seeds,
            String text,
            @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> files,
            List<String> warnings) {
        private String inFiles() {
            return files.size() > 1 ? " in the files " + Names.list(files) : "";
        }
    }

    /**
     * What differs from the campaign's last release.
     *
     * @param since the id of that earlier release; {@code date} is its send date
     * @param rules the differences in the campaign, the settings, the segment and the models
     * @param steps what each rule removed
     * @param entered how many customers only this release selected; {@code left} counts only the earlier release's, and
     *     {@code stayed} both. All include controls.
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

    /** How many customers a rule removed in the earlier release and in this release; null where a release had no such rule. */
    public record Step(
            String step, @Nullable Long before, @Nullable Long now) {}
}
