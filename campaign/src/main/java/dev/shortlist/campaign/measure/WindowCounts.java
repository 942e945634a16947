package dev.shortlist.campaign.measure;

import static dev.shortlist.Texts.formatted;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.Names;
import java.time.LocalDate;

/** The days on which an outcome counts, and how many outcome rows are dated before and after them. */
public record WindowCounts(
        @JsonProperty("from") LocalDate from,
        @JsonProperty("to") LocalDate to,
        @JsonProperty("date_column") String dateColumn,
        @JsonProperty("rows_before") long rowsBefore,
        @JsonProperty("rows_after") long rowsAfter) {
    public String sentence() {
        return formatted(
                "An outcome counts if its %s is from %s to %s. Rows left out: %,d before that window, and %,d after it.",
                Names.quote(dateColumn), from, to, rowsBefore, rowsAfter);
    }
}
