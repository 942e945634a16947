package dev.shortlist.campaign.release;

import dev.shortlist.export.WrittenFile;
import java.util.List;

/**
 * What an export sent out.
 *
 * @param count how many customers, which does not count the seeds
 * @param withheld how many of the release are left out, {@code withoutRow} of them for having no row in a source of the
 *     layout, and the others by a consent rule
 * @param undelivered how many more are left out since their message came back, and {@code erased} since they were erased
 * @param seeds how many rows of all the files are seeds
 * @param checksum the SHA-256 of the one file, or of what holds or lists several; for a table or Parquet, that of the
 *     rows as plain CSV
 */
public record Receipt(
        long count,
        long withheld,
        long withoutRow,
        long undelivered,
        long erased,
        long seeds,
        String checksum,
        long guardedCells,
        List<WrittenFile> files,
        List<String> warnings) {}
