package dev.shortlist.campaign.measure;

import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an exported training set holds.
 *
 * @param positives how many of the {@code count} rows have the label 1
 * @param checksum the file's SHA-256; null for a table or a Parquet folder
 * @param guardedCells how many cells of a CSV file got a leading apostrophe, so that no spreadsheet runs them
 */
public record TrainingSet(
        String segment,
        long count,
        long positives,
        List<Day> days,
        List<String> columns,
        @Nullable String checksum,
        long guardedCells,
        List<String> warnings) {
    /** The rows of one day, whose labels come from the outcomes between {@code from} and {@code to}, inclusive. */
    public record Day(LocalDate asOf, LocalDate from, LocalDate to, long count, long positives) {}
}
