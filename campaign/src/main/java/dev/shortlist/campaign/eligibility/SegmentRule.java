package dev.shortlist.campaign.eligibility;

import static java.util.Objects.requireNonNull;

import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.CodeCounts;
import dev.shortlist.campaign.candidates.KeyJoin;
import dev.shortlist.campaign.candidates.KeyedValues;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.definition.Entities;
import dev.shortlist.campaign.definition.Exclusion;
import dev.shortlist.campaign.feed.FeedPolicy;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.source.Source;
import org.apache.spark.api.java.JavaRDD;

/** Removes those who are in a segment, which is read afresh. */
public record SegmentRule(Exclusion exclusion, ScoringEngine engine) implements Rule {
    @Override
    public String name() {
        return exclusion.name();
    }

    @Override
    public JavaRDD<byte[]> judge(Candidates candidates, JavaRDD<byte[]> codes, Findings findings) {
        String segment = requireNonNull(exclusion.segment());
        JavaRDD<long[]> ids = candidates.ids(name(), exclusion.matchOn());
        Source scored = exclusion.matchOn() == null ? candidates.run().spec().source() : null;
        FeedReader reader = new FeedReader(engine, candidates::keep);
        KeyedValues members = FeedReader.forRule(name(), () -> {
            FeedReader.Feed feed = reader.members(segment, scored);
            requireMatchable(exclusion, "Segment " + segment, feed.entity(), candidates);
            return feed.records();
        });
        JavaRDD<byte[]> answers = candidates.keep(
                KeyJoin.match(candidates, ids, members, KeyJoin.Match.EXACT_OR_LOOSE, Verdict::strongest));
        long size = KeyJoin.countKeys(members);

        long matches = CodeCounts.ofAnswers(answers);
        FeedPolicy.Use use = exclusion.consent() ? FeedPolicy.Use.CONSENT : FeedPolicy.Use.EXCLUSION;
        FeedCheck check = new FeedCheck(name(), Ref.segment(segment), use, new FeedSizes(engine), findings);
        if (check.checkRecords(members, size, matches, exclusion.mayBeEmpty()) && exclusion.consent()) {
            check.checkMatches(matches, candidates.run(), exclusion.matchOn());
            check.checkForms(
                    members.forms(),
                    candidates.formsOf(ids),
                    () -> reader.formsIn(CurrentSource.of(engine, candidates.run()), exclusion.matchOn()));
        }
        return answers;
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
