package dev.shortlist.campaign.release;

import dev.shortlist.rows.StoredRows;
import java.time.Instant;

/**
 * Those whom one export was the first to leave out of a release. They stay out of every later one.
 *
 * @param rows the key of each, and the rule that withheld them
 * @param afterExport whether an earlier export had them, which makes them contacts
 */
public record Withholding(StoredRows rows, boolean afterExport, Instant at) {}
