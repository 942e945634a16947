package dev.shortlist.campaign.selection;

import dev.shortlist.campaign.ContactCap;
import dev.shortlist.campaign.Entities;
import dev.shortlist.campaign.Settings;
import dev.shortlist.campaign.release.Releases;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.source.Table;
import dev.shortlist.workspace.Ref;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;

/**
 * Removes those for whom one more contact would break a cap. A control takes a slot as the treated do: otherwise the
 * controls would be selected again while the treated are capped, and the two could not be compared.
 */
record CapRule(Selection.Request request, ScoringEngine engine, Releases releases) implements Rule {
    @Override
    public String name() {
        return "contact cap";
    }

    @Override
    public JavaRDD<byte[]> judge(Board board, JavaRDD<byte[]> verdicts, Findings findings) {
        List<ContactCap> caps = request.settings().capsOf(request.campaign());
        if (Table.isRowEntity(board.entity())) {
            findings.warn(
                    "The run has no key, so the cap counts only the releases of this very file. Set the key of its source.");
        }
        return Stream.concat(
                        request.history().stream()
                                .map(release -> Records.ofStored(
                                        board,
                                        releases.slotsOf(release, engine.spark().session()),
                                        ChronoUnit.DAYS.between(request.date(), release.date()))),
                        request.settings().pastContacts().stream()
                                .flatMap(past -> contacts(board, past, findings).stream()))
                .reduce(Records::plus)
                .map(contacts -> Exchange.match(
                        board,
                        board.ids(name(), null),
                        contacts,
                        Exchange.Match.EXACT_OR_LOOSE,
                        offsets -> caps.stream().anyMatch(cap -> cap.isReachedBy(offsets)) ? Verdict.HIT : 0))
                .orElseGet(() -> board.filled((byte) 0));
    }

    private Optional<Records> contacts(Board board, Settings.PastContacts past, Findings findings) {
        String entity = engine.sources().definitions().get(past.source()).entity();
        String scored = board.run().spec().source().definition().entity();
        if (!entity.equals(scored)) {
            String message = "The past contacts in source " + past.source() + " are of entity " + entity
                    + ", so they do not count for this run's " + scored + ".";
            if (engine.segments().list().stream()
                    .anyMatch(segment -> engine.sources()
                            .definitions()
                            .get(segment.definition().source())
                            .entity()
                            .equals(entity))) {
                findings.warn(message);
            } else {
                findings.doubt(past.source(), message + " No segment is of that entity, so it may be misspelt.");
            }
            return Optional.empty();
        }
        if (Table.isRowEntity(board.entity())) {
            findings.doubt(
                    past.source(),
                    "The run has no key, so the past contacts in source " + past.source() + " can cap nobody.");
            return Optional.empty();
        }
        Records contacts = FeedReader.forRule(name(), () -> {
            FeedReader.Feed feed = new FeedReader(engine, board::keep).contacts(past, request.date());
            Entities.requireKeyed("Source " + past.source() + ", which holds past contacts,", feed.entity());
            return feed.records();
        });
        JavaRDD<byte[]> matches = Exchange.match(
                board, board.ids(name(), null), contacts, Exchange.Match.EXACT_OR_LOOSE, offsets -> Verdict.HIT);
        new FeedCheck(past.source(), Ref.source(past.source()), false, past.mayBeEmpty())
                .apply(contacts, contacts.count(), Tallies.ofAnswers(matches), new FeedSizes(engine), findings);
        return Optional.of(contacts);
    }
}
