package dev.shortlist.campaign.measure;

import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an exported training set holds.
 *
 * @param positives how many of the {@code count} rows have the label 1
 * @param checksum the file's SHA-256; null for a table or a Parquet folder
 *
 */
public record TrainingSet(
        String segment,
        long count,
        long positives,
        List<Day> days,
        List<String> columns,
        @Nullable String checksum,

        List<String> warnings) {
    /** The rows of one day, and the window from which their labels come. */
    public record Day(LocalDate asOf, WindowCounts window, long count, long positives) {}
}
