package dev.shortlist.campaign.ledger;

import dev.shortlist.campaign.definition.Channel;
import dev.shortlist.campaign.definition.ContactCap;
import java.io.Serializable;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides who has room under the contact caps for one more contact. A contact counts once in any window that includes its send
 * date or the day of its list's first export. Days are numbered as by {@link LocalDate#toEpochDay}.
 *
 * @param own the contact that is to be added
 * @param others the releases that can share a window with the new contact
 */
public record CapCheck(List<ContactCap> caps, Contact own, List<Contact> others) implements Serializable {
    /**
     * @param release 0 for a contact that was made outside Shortlist
     * @param revises for a pending revision, the release that it would replace; or 0. Only one of the two will be sent.
     * @param leftDay the day of the list's first export, or the send day if the list has not been exported
     * @param channel null if the contact may have been by any channel
     */
    public record Contact(
            long release,
            long revises,
            long sendDay,
            long leftDay,
            @Nullable Channel channel) implements Serializable {
        public static Contact on(long day) {
            return new Contact(0, 0, day, day, null);
        }

        /** Returns this contact with one customer's channel. A release's channel can differ from offer to offer. */
        public Contact by(@Nullable Channel used) {
            return new Contact(release, revises, sendDay, leftDay, used);
        }

        boolean fallsIn(long first, long last) {
            return (sendDay >= first && sendDay <= last) || (leftDay >= first && leftDay <= last);
        }
    }

    /** Returns the check for a new release. Every release that is not rejected, cancelled or superseded counts as a contact, whether or not it has been exported. */
    public static CapCheck ofRelease(
            List<ContactCap> caps, String campaign, LocalDate date, List<LedgerEntry> history) {
        return of(caps, campaign, date, date, history);
    }

    /**
     * Returns the check for an export, or empty if the release's own check still holds or the list has been exported before.
     *
     * <p>An export after the send date is checked like a new release for that day. Any other export is checked against the
     * exported lists, if another list has been exported or the caps have changed since the release was made.
     */
    public static Optional<CapCheck> ofExport(
            LedgerEntry release,
            List<ContactCap> capsThen,
            List<ContactCap> capsNow,
            LocalDate today,
            List<LedgerEntry> history) {
        List<ContactCap> caps =
                Stream.concat(capsThen.stream(), capsNow.stream()).distinct().toList();
        if (caps.isEmpty() || release.departures().stream().anyMatch(export -> !export.isBeingWritten())) {
            return Optional.empty();
        } else if (today.isAfter(release.date())) {
            return Optional.of(of(caps, release.campaign(), release.date(), today, history));
        }
        List<LedgerEntry> left =
                history.stream().filter(entry -> !entry.departures().isEmpty()).toList();
        boolean changed = !capsThen.containsAll(capsNow)
                || left.stream()
                        .anyMatch(entry -> !entry.departures().get(0).at().isBefore(release.createdAt()));
        return changed
                ? Optional.of(ofRelease(caps, release.campaign(), release.date(), left)
                        .withoutEarlyDays())
                : Optional.empty();
    }

    private static CapCheck of(
            List<ContactCap> caps, String campaign, LocalDate date, LocalDate leaves, List<LedgerEntry> history) {
        Contact own = new Contact(0, 0, date.toEpochDay(), leaves.toEpochDay(), null);
        int reach = reachOf(caps);
        return new CapCheck(
                caps,
                own,
                history.stream()
                        .filter(entry -> !entry.state().isFinal() && !entry.isFor(campaign, date))
                        .map(entry -> contactOf(entry, history))
                        .filter(other -> other.fallsIn(own.sendDay - reach, own.sendDay + reach)
                                || other.fallsIn(own.leftDay - reach, own.leftDay + reach))
                        .toList());
    }

    /** Ignores export days that precede the send date. Otherwise exporting next week's list first would remove its customers from this week's list. */
    private CapCheck withoutEarlyDays() {
        return new CapCheck(
                caps,
                own,
                others.stream()
                        .map(other -> new Contact(
                                other.release,
                                other.revises,
                                other.sendDay,
                                Math.max(other.sendDay, other.leftDay),
                                other.channel))
                        .toList());
    }

    /** The most days by which two contacts in one window of these caps can differ. */
    public static int reachOf(List<ContactCap> caps) {
        return caps.stream().mapToInt(ContactCap::days).max().orElse(0) - 1;
    }

    private static Contact contactOf(LedgerEntry entry, List<LedgerEntry> history) {
        long revises = entry.state() != ReleaseState.PENDING
                ? 0
                : history.stream()
                        .filter(old -> old.state().isCleared() && old.isFor(entry.campaign(), entry.date()))
                        .mapToLong(LedgerEntry::id)
                        .findFirst()
                        .orElse(0);
        LocalDate left = entry.departures().isEmpty()
                ? entry.date()
                : entry.departures().get(0).day();
        return new Contact(entry.id(), revises, entry.date().toEpochDay(), left.toEpochDay(), null);
    }

    /** Returns whether every customer who passes this check also passes the {@code later} check. */
    public boolean covers(CapCheck later) {
        return caps.equals(later.caps) && own.equals(later.own) && others.containsAll(later.others);
    }

    /** Returns one check for the caps of each channel. The caps without a channel have a check of their own. */
    public List<CapCheck> byChannel() {
        return caps.stream()
                .collect(Collectors.groupingBy(cap -> Channel.codeOf(cap.channel()), TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(some -> new CapCheck(some, own, others))
                .toList();
    }

    /** Whether one more contact would put a customer who has these contacts over a cap. A cap counts the contacts that {@link Channel#overlap overlap} its channel. */
    public boolean isReachedBy(List<Contact> contacts) {
        for (ContactCap cap : caps) {
            List<Contact> counted = countedBy(cap, contacts);
            if (hasFullWindow(cap, own.sendDay, counted) || hasFullWindow(cap, own.leftDay, counted)) {
                return true;
            }
        }
        return false;
    }

    /** A pending revision and the release that it revises count once, unless the cap counts only the revision's channel. */
    private static List<Contact> countedBy(ContactCap cap, List<Contact> contacts) {
        List<Contact> counted = new ArrayList<>(contacts);
        counted.removeIf(contact -> !Channel.overlap(cap.channel(), contact.channel)
                || (contact.revises != 0
                        && contacts.stream()
                                .anyMatch(old -> old.release == contact.revises
                                        && Channel.overlap(cap.channel(), old.channel))));
        return counted;
    }

    /**
     * Only the windows that start on a contact's day, or on {@code day}, need be tried. For example, if the week from
     * Monday has its first contact on Wednesday, then the week from Wednesday has all of the same contacts.
     */
    private static boolean hasFullWindow(ContactCap cap, long day, List<Contact> all) {
        List<Contact> contacts = new ArrayList<>(all);
        contacts.removeIf(contact -> !contact.fallsIn(day - cap.days() + 1, day + cap.days() - 1));
        for (Contact contact : contacts) {
            if (isFull(cap, Math.min(contact.sendDay, day), day, contacts)
                    || isFull(cap, Math.min(contact.leftDay, day), day, contacts)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isFull(ContactCap cap, long first, long day, List<Contact> contacts) {
        long last = first + cap.days() - 1;
        int count = 0;
        for (int i = 0; day <= last && i < contacts.size() && count < cap.contacts(); i++) {
            count += contacts.get(i).fallsIn(first, last) ? 1 : 0;
        }
        return count == cap.contacts();
    }
}
