package dev.shortlist.campaign.measure;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * The days that a {@link Report} or a {@link HoldoutReport} covers, and how their outcomes were read.
 *
 * @param provisional whether the day {@code to} is not over yet
 */
public record ReportPeriod(
        @JsonProperty("from") LocalDate from,
        @JsonProperty("to") LocalDate to,
        @JsonProperty("provisional") boolean provisional,

        @JsonProperty("response") @JsonInclude(ALWAYS) @Nullable
        String response,

        @JsonProperty("date_column") String dateColumn,

        @JsonProperty("value_column") @JsonInclude(ALWAYS) @Nullable
        String valueColumn) {
    String summaryPrefix() {
        return provisional ? "Provisional until " + to + " is over: " : "";
    }
}
