package dev.shortlist.campaign.release;

import static java.util.stream.Collectors.joining;

import dev.shortlist.campaign.history.Bounces;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.export.Destination;
import dev.shortlist.export.Written;
import dev.shortlist.export.WrittenFile;
import java.util.List;

/**
 * What an export sent out.
 *
 * @param count how many customers, which does not count the seeds
 * @param withheld how many of the release are left out, {@code withoutRow} of them for having no row in a source of the
 *     layout, and the others by a rule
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
        List<String> warnings) {
    /** The receipt for a release's list as it stands. */
    public static Receipt of(Release release, Written written, String checksum, List<String> warnings) {
        return new Receipt(
                release.remaining(),
                release.withheld(),
                release.withholdings().stream()
                        .filter(each -> each.missingFrom() != null)
                        .mapToLong(each -> each.decisions().count())
                        .sum(),
                release.bounces().stream().mapToLong(Bounces::notWithheld).sum(),
                release.frozen().erased(),
                written.files().stream().mapToLong(WrittenFile::seeds).sum(),
                checksum,
                written.guardedCells(),
                written.files(),
                warnings);
    }

    /** The export in words, for the audit log and for erasure receipts. */
    String detail(Destination destination, List<String> allowed) {
        return count + " customers" + (seeds == 0 ? "" : " and " + seeds + " seeds") + " to " + destination
                + (allowed.isEmpty() ? "" : ", allowing " + allowed) + ", " + withheld + " withheld, SHA-256 "
                + checksum
                + files.stream()
                        .filter(unused -> files.size() > 1)
                        .map(file -> "; " + file.file() + ": " + file.count() + " rows, SHA-256 " + file.sha256())
                        .collect(joining());
    }
}
