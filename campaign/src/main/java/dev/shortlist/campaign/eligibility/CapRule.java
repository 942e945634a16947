package dev.shortlist.campaign.eligibility;

import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.KeyMatch;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.definition.Channel;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.campaign.history.ContactHistory;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.campaign.ledger.CapCheck;
import dev.shortlist.engine.ScoringEngine;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/**
 * Removes the customers for whom one more contact would break a cap. A control counts towards the cap just as a contacted
 * customer does. Otherwise controls would be selected again while the contacted are capped, and the two groups could not be compared.
 *
 * @param check the check of the caps of one channel, or of the caps that name no channel
 */
public record CapRule(CapCheck check, PastContactReader pastContacts, Releases releases, ScoringEngine engine)
        implements Rule {
    static final String NAME = "contact cap";

    /** Returns one rule for each channel that has a cap, so that the waterfall and {@code explain} can name the channel. */
    public static List<Rule> allOf(CapCheck all, Settings settings, Releases releases, ScoringEngine engine) {
        PastContactReader past = new PastContactReader(
                engine, settings.pastContacts(), LocalDate.ofEpochDay(all.own().sendDay()));
        return all.byChannel().stream()
                .<Rule>map(check -> new CapRule(check, past, releases, engine))
                .toList();
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public @Nullable Channel channel() {
        return check.caps().get(0).channel();
    }

    @Override
    public JavaRDD<byte[]> judge(Candidates candidates, JavaRDD<byte[]> codes, Findings findings) {
        if (!Rule.isKeyed(candidates, "a contact cap", findings)) {
            return candidates.filled(Verdict.KEEP);
        }
        List<Release> history = new ArrayList<>();
        List<CapCheck.Contact> others = new ArrayList<>();
        for (CapCheck.Contact other : check.others()) {
            Release release = releases.get(other.release());
            if (release.frozen().campaign().mayUse(channel())) {
                history.add(release);
                others.add(other);
            }
        }
        CapCheck caps = new CapCheck(check.caps(), check.own(), others);
        KeyMatch.Judge judge = entries -> caps.isReachedBy(contactsOf(entries, caps)) ? Verdict.REMOVE : Verdict.KEEP;
        List<KeyedRecords> contacts =
                new ArrayList<>(List.of(ContactHistory.of(engine, history, ContactHistory.Controls.COUNT)));
        contacts.addAll(pastContacts.read(candidates, findings));
        return Rule.matchKeys(candidates, contacts, judge).answers();
    }

    /** Decodes one customer's contacts, leaving out contacts that were left out at export or bounced. See {@link ContactHistory#of}. */
    private static List<CapCheck.Contact> contactsOf(int[] entries, CapCheck check) {
        List<CapCheck.Contact> contacts = new ArrayList<>(entries.length);
        for (int entry : entries) {
            if (entry < 0) {
                contacts.add(PastContactEntry.toContact(entry, check.own()));
            } else if (ContactHistory.stands(entry, entries)) {
                contacts.add(check.others().get(ContactHistory.releaseOf(entry)).by(ContactHistory.channelOf(entry)));
            }
        }
        return contacts;
    }
}
