package dev.shortlist.campaign.selection;

import static java.util.Objects.requireNonNull;

import dev.shortlist.campaign.Entities;
import dev.shortlist.campaign.Exclusion;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.source.Source;
import dev.shortlist.workspace.Ref;
import org.apache.spark.api.java.JavaRDD;

/** Removes those who are in a segment, which is read afresh. */
record SegmentRule(Exclusion exclusion, ScoringEngine engine) implements Rule {
    @Override
    public String name() {
        return exclusion.name();
    }

    @Override
    public JavaRDD<byte[]> judge(Board board, JavaRDD<byte[]> verdicts, Findings findings) {
        String segment = requireNonNull(exclusion.segment());
        JavaRDD<long[]> ids = board.ids(name(), exclusion.matchOn());
        Source scored = exclusion.matchOn() == null ? board.run().spec().source() : null;
        Records members = FeedReader.forRule(name(), () -> {
            FeedReader.Feed feed = new FeedReader(engine, board::keep).members(segment, scored);
            requireMatchable(exclusion, "Segment " + segment, feed.entity(), board);
            return feed.records();
        });
        JavaRDD<byte[]> answers =
                board.keep(Exchange.match(board, ids, members, Exchange.Match.EXACT_OR_LOOSE, Verdict::strongest));
        long size = Exchange.countKeys(members);

        long matches = Tallies.ofAnswers(answers);
        FeedCheck check = new FeedCheck(name(), Ref.segment(segment), exclusion.consent(), exclusion.mayBeEmpty());
        check.apply(members, size, matches, new FeedSizes(engine), findings);
        if (exclusion.consent()) {
            check.applyToMatches(matches, board.run(), exclusion.matchOn(), new FeedSizes(engine), findings);
        }
        return answers;
    }

    static void requireMatchable(Exclusion exclusion, String subject, String entity, Board board) {
        if (exclusion.matchOn() != null) {
            Entities.requireKeyed(subject, entity);
        } else {
            Entities.requireSame(
                    subject,
                    entity,
                    board.entity(),
                    "Name the kept column that holds the " + entity + " with match_on.");
        }
    }
}
