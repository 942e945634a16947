package dev.shortlist.campaign.eligibility;

import static java.util.Objects.requireNonNull;

import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.KeyMatch;
import dev.shortlist.campaign.candidates.KeyTexts;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.definition.Channel;
import dev.shortlist.campaign.definition.Entities;
import dev.shortlist.campaign.definition.Exclusion;
import dev.shortlist.campaign.feed.FeedPolicy;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import java.util.function.Function;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/** Removes the customers who are in a segment, which is read afresh. */
public record SegmentRule(Exclusion exclusion, ScoringEngine engine) implements Rule {
    @Override
    public String name() {
        return exclusion.name();
    }

    @Override
    public @Nullable Channel channel() {
        return exclusion.channel();
    }

    @Override
    public JavaRDD<byte[]> judge(Candidates candidates, JavaRDD<byte[]> codes, Findings findings) {
        String segment = requireNonNull(exclusion.segment());
        String matchOn = exclusion.matchOn();
        JavaRDD<KeyTexts> keys = candidates.texts(name(), matchOn);
        FeedReader reader = new FeedReader(engine, candidates::keep);
        FeedReader.Feed feed = FeedReader.forRule(name(), () -> {
            FeedReader.Feed read = reader.members(
                    segment, matchOn == null ? candidates.run().spec().source() : null);
            requireMatchable(exclusion, "Segment " + segment, read.entity(), candidates);
            return read;
        });
        KeyMatch match = KeyMatch.of(
                candidates,
                keys,
                feed.withErasedRows(candidates, matchOn, Verdict.REMOVE),
                KeyMatch.Match.EXACT_OR_LOOSE,
                Verdict::strongest);
        FeedPolicy.Use use = exclusion.consent() ? FeedPolicy.Use.CONSENT : FeedPolicy.Use.EXCLUSION;
        Function<Ref, FeedCheck> check = ref -> new FeedCheck(name(), ref, use, new FeedSizes(engine), findings);
        FeedCheck ofSegment = check.apply(Ref.segment(segment));
        ofSegment.checkInputs(feed);
        boolean sound = ofSegment.checkRecords(
                        feed.records(), match.keys(), match.matches(), exclusion.mayBeEmpty() || feed.isErased())
                && (feed.sourceRows() == null
                        || check.apply(Ref.source(engine.segments().get(segment).source()))
                                .checkSize(feed.sourceRows()));
        if (exclusion.consent()) {
            findings.optOuts.add(new OptOuts(matchOn, feed.records(), feed.erasedRows()));
        }
        if (sound && exclusion.consent()) {
            ofSegment.checkMatches(match.matches(), candidates.run(), matchOn);
            ofSegment.checkForms(
                    feed.records().forms(),
                    match.forms(),
                    () -> reader.formsIn(engine.sourceNow(candidates.run()), matchOn));
        }
        return match.answers();
    }

    static void requireMatchable(Exclusion exclusion, String subject, String entity, Candidates candidates) {
        if (exclusion.matchOn() != null) {
            Entities.requireKeyed(subject, entity);
        } else {
            Entities.requireSame(
                    subject,
                    entity,
                    candidates.entity(),
                    "Name the kept column that holds the " + entity + " with match_on.");
        }
    }
}
