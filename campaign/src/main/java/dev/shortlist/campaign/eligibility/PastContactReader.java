package dev.shortlist.campaign.eligibility;

import static dev.shortlist.Texts.formatted;

import dev.shortlist.Names;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.definition.Channel;
import dev.shortlist.campaign.definition.Entities;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.campaign.feed.FeedPolicy;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.source.SourceDefinition;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and checks the sources of contacts that were made outside Shortlist. The caps of all channels share one read. */
final class PastContactReader {
    private final ScoringEngine engine;
    private final List<Settings.PastContacts> sources;
    private final LocalDate sendDate;
    private @Nullable List<KeyedRecords> records;

    PastContactReader(ScoringEngine engine, List<Settings.PastContacts> sources, LocalDate sendDate) {
        this.engine = engine;
        this.sources = sources;
        this.sendDate = sendDate;
    }

    /** Returns a record for each past contact, whose payload is a {@link PastContactEntry}. */
    List<KeyedRecords> read(Candidates candidates, Findings findings) {
        if (records == null) {
            records = sources.stream()
                    .flatMap(past -> contacts(candidates, past, findings).stream())
                    .toList();
        }
        return records;
    }

    private List<KeyedRecords> contacts(Candidates candidates, Settings.PastContacts past, Findings findings) {
        Definitions<SourceDefinition> defined = engine.sources().definitions();
        String entity = defined.get(past.source()).entity();
        String scored = candidates.run().spec().source().definition().entity();
        if (!entity.equals(scored)) {
            String message = "The past contacts in source " + past.source() + " are of entity " + entity
                    + ", so they do not count for this run's " + scored + ".";
            if (engine.segments().list().stream()
                    .map(segment -> defined.get(segment.definition().source()))
                    .anyMatch(source -> source.entity().equals(entity))) {
                findings.warn(message);
            } else {
                findings.block(
                        past.source(),
                        message + " No segment has that entity. Check the spelling of the source's entity.");
            }
            return List.of();
        }

        FeedReader.Feed feed = FeedReader.forRule(CapRule.NAME, () -> {
            FeedReader.Feed read = new FeedReader(engine, candidates::keep).contacts(past, sendDate);
            Entities.requireKeyed("Source " + past.source() + ", which holds past contacts,", read.entity());
            return read;
        });
        List<KeyedRecords> contacts = feed.withErasedRows(candidates, null, PastContactEntry.UNKNOWN);
        long matches =
                Rule.matchKeys(candidates, contacts, offsets -> Verdict.REMOVE).matches();
        FeedCheck check = new FeedCheck(
                past.source(), Ref.source(past.source()), FeedPolicy.Use.EXCLUSION, new FeedSizes(engine), findings);
        long size = feed.records().count();
        check.checkRecords(feed.records(), size, matches, past.mayBeEmpty() || feed.isErased());
        check.checkInputs(feed);
        check.checkDates(feed.records().countOf(PastContactEntry::isUndated), size);
        long unknown = past.channelColumn() == null ? 0 : feed.records().countOf(PastContactEntry::hasUnknownChannel);
        if (unknown > 0) {
            findings.warn(formatted(
                    "Source %s has %,d row(s) whose channel is none of: %s. Each counts towards the cap of every channel. To count them by channel, rename those values, as with CASE in a SQL source.",
                    past.source(), unknown, Names.list(Channel.names())));
        }
        return contacts;
    }
}
