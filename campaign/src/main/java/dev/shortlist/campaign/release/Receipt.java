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
 * @param count how many customers were exported, not counting seed addresses (the sender's own staff)
 * @param withheld how many customers are withheld: {@code withoutRow} of them for having no row in a source of export columns, and the others by a
 *     rule
 * @param undelivered how many more customers are left out because they bounced; {@code erased} counts the customers left out by erasure
 * @param seeds how many rows of all the files are seeds
 * @param checksum the SHA-256 of the single file, or of the archive or manifest of several files; for a table or Parquet, of the rows as plain CSV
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
