package dev.shortlist.campaign.eligibility;

import com.google.common.primitives.Ints;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.KeyMatch;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.definition.Entities;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.campaign.feed.FeedPolicy;
import dev.shortlist.campaign.history.ContactHistory;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.campaign.ledger.CapCheck;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.source.SourceDefinition;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;

/**
 * Removes the customers for whom one more contact would break a cap. A control counts towards the cap just as a contacted customer does.
 * Otherwise controls would be selected again while the contacted are capped, and the two groups could not be compared.
 */
public record CapRule(CapCheck test, List<Settings.PastContacts> pastContacts, Releases releases, ScoringEngine engine)
        implements Rule {
    /** The join encodes a past contact as this number plus its offset in days from the send date. A release's entries are never negative. */
    private static final int PAST = Integer.MIN_VALUE / 2;

    @Override
    public String name() {
        return "contact cap";
    }

    @Override
    public JavaRDD<byte[]> judge(Candidates candidates, JavaRDD<byte[]> codes, Findings findings) {
        CapCheck caps = test;
        List<Release> history = test.others().stream()
                .map(other -> releases.get(other.release()))
                .toList();
        if (!Rule.isKeyed(candidates, "a contact cap", findings)) {
            return candidates.filled(Verdict.KEEP);
        }
        KeyMatch.Judge judge = entries -> caps.isReachedBy(contactsOf(entries, caps)) ? Verdict.REMOVE : Verdict.KEEP;
        List<KeyedRecords> contacts =
                new ArrayList<>(List.of(ContactHistory.of(engine, history, ContactHistory.Controls.COUNT)));
        pastContacts.forEach(past -> contacts.addAll(contacts(candidates, past, findings)));
        return Rule.matchKeys(candidates, contacts, judge).answers();
    }

    /** Decodes one customer's contacts, leaving out contacts that were left out at export or bounced. See {@link ContactHistory#of}. */
    private static List<CapCheck.Contact> contactsOf(int[] entries, CapCheck test) {
        List<CapCheck.Contact> contacts = new ArrayList<>(entries.length);
        for (int entry : entries) {
            if (entry == FeedReader.UNDATED) {
                contacts.add(test.own());
            } else if (entry < 0) {
                contacts.add(CapCheck.Contact.on(test.own().sendDay() + entry - PAST));
            } else if (!ContactHistory.cancelsContact(entry) && !Ints.contains(entries, entry + 1)) {
                contacts.add(test.others().get(entry / 2));
            }
        }
        return contacts;
    }

    private List<KeyedRecords> contacts(Candidates candidates, Settings.PastContacts past, Findings findings) {
        Definitions<SourceDefinition> sources = engine.sources().definitions();
        String entity = sources.get(past.source()).entity();
        String scored = candidates.run().spec().source().definition().entity();
        if (!entity.equals(scored)) {
            String message = "The past contacts in source " + past.source() + " are of entity " + entity
                    + ", so they do not count for this run's " + scored + ".";
            if (engine.segments().list().stream()
                    .map(segment -> sources.get(segment.definition().source()))
                    .anyMatch(source -> source.entity().equals(entity))) {
                findings.warn(message);
            } else {
                findings.block(
                        past.source(),
                        message + " No segment has that entity. Check the spelling of the source's entity.");
            }
            return List.of();
        }

        FeedReader.Feed feed = FeedReader.forRule(name(), () -> {
            FeedReader.Feed read = new FeedReader(engine, candidates::keep)
                    .contacts(past, LocalDate.ofEpochDay(test.own().sendDay()), PAST);
            Entities.requireKeyed("Source " + past.source() + ", which holds past contacts,", read.entity());
            return read;
        });
        List<KeyedRecords> contacts = feed.withErasedRows(candidates, null, FeedReader.UNDATED);
        long matches =
                Rule.matchKeys(candidates, contacts, offsets -> Verdict.REMOVE).matches();
        FeedCheck check = new FeedCheck(
                past.source(), Ref.source(past.source()), FeedPolicy.Use.EXCLUSION, new FeedSizes(engine), findings);
        long size = feed.records().count();
        check.checkRecords(feed.records(), size, matches, past.mayBeEmpty() || feed.isErased());
        check.checkInputs(feed);
        check.checkDates(feed.records().countOf(FeedReader.UNDATED), size);
        return contacts;
    }
}
