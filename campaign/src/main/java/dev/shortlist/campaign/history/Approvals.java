package dev.shortlist.campaign.history;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.json.Json;
import dev.shortlist.text.Ages;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides on pending releases. */
public record Approvals(Catalog catalog, Releases releases) {

    /** @param checksum that of the list which the approver looked at; null if they do not say */
    public Release approve(long id, String approver, @Nullable String checksum) {
        return catalog.write(handle -> {
            Release release = pending(id);
            if (approver.equals(release.author())) {
                throw ShortlistException.forbidden("Release " + id + " was made by " + Names.quote(approver)
                        + ", so someone else must approve it.");
            }
            if (checksum != null && !checksum.equalsIgnoreCase(release.frozen().checksum())) {
                throw ShortlistException.conflict(
                        "Release " + id + " is not the list with that checksum. Review it again.");
            }
            requireFresh(release);
            return decide(release, Approval.Status.APPROVED, approver, null);
        });
    }

    /**
     * Cancels the release, which frees its slots under the caps. If it was to replace a list that has left, that one
     * stands again, since it may have been sent.
     */
    public Release reject(long id, String approver, String reason) {
        return catalog.write(handle -> {
            Release rejected = decide(pending(id), Approval.Status.REJECTED, approver, reason);
            releases.withEarlierRevisions(rejected).stream()
                    .filter(earlier -> earlier.exportedAt() != null)
                    .findFirst()
                    .ifPresent(exported -> handle.execute(
                            "update releases set cancelled = false, replaced_by = null where id = ?", exported.id()));
            return rejected;
        });
    }

    private Release pending(long id) {
        Release release = releases.get(id);
        Approval approval = release.approval();
        if (approval == null) {
            throw ShortlistException.conflict(
                    "Release " + id + " needs no approval: it was made while the settings asked for none.");
        } else if (release.cancelled()) {
            throw ShortlistException.conflict("Release " + id + " is not pending: it was " + release.fate() + ".");
        } else if (!release.isPending()) {
            throw ShortlistException.conflict(
                    "Release " + id + " was approved by " + approval.by() + " already. To call it off, cancel it.");
        }
        return release;
    }

    /** It would be sent beside later lists, while the caps count it on a day long past. */
    private void requireFresh(Release release) {
        String maxAge = release.frozen().campaign().maxAge();
        Instant due = Collections.max(List.of(
                release.createdAt(), release.date().atStartOfDay(ZoneOffset.UTC).toInstant()));
        if (release.pruned() || due.plus(Ages.parse(maxAge)).isBefore(catalog.now())) {
            throw ShortlistException.conflict("Release " + release.id() + " for " + release.date()
                    + (release.pruned()
                            ? " has been pruned"
                            : " has waited longer than the campaign's max_age of " + maxAge)
                    + ". Reject it, and release the campaign for the day on which it will be sent.");
        }
    }

    private Release decide(Release release, Approval.Status status, String approver, @Nullable String reason) {
        Approval approval = new Approval(
                status,
                approver,
                catalog.now().truncatedTo(ChronoUnit.MILLIS),
                release.frozen().checksum(),
                reason);
        catalog.change(handle -> handle.execute(
                "update releases set approval_status = ?, approval = ?, cancelled = ? where id = ?",
                status.name(),
                Json.write(approval),
                status == Approval.Status.REJECTED,
                release.id()));
        return releases.get(release.id());
    }
}
