package dev.shortlist.campaign.selection;

import static java.util.Objects.requireNonNull;

import dev.shortlist.campaign.Exclusion;
import dev.shortlist.campaign.release.Release;
import dev.shortlist.campaign.release.Releases;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.text.Names;
import org.apache.spark.api.java.JavaRDD;

/** Removes an earlier release's audience. That includes its controls, who would otherwise be controls no more. */
record ReleaseRule(Exclusion exclusion, ScoringEngine engine, Releases releases) implements Rule {
    @Override
    public String name() {
        return exclusion.name();
    }

    @Override
    public JavaRDD<byte[]> judge(Board board, JavaRDD<byte[]> verdicts, Findings findings) {
        Release release = releases.get(requireNonNull(exclusion.release()).longValue());
        SegmentRule.requireMatchable(
                exclusion,
                "Release " + release.id() + ", which the rule " + Names.quote(name()) + " names,",
                release.entity(),
                board);
        if (release.replacedBy() != null) {
            findings.doubt(
                    name(),
                    "Release " + release.id() + ", which the exclusion " + Names.quote(name())
                            + " names, was replaced by release " + release.replacedBy() + ".");
        }
        Records audience = Records.ofStored(
                board, release.frozen().contacts().dataset(engine.spark().session(), engine.folder()), 0);
        return Exchange.match(
                board,
                board.ids(name(), exclusion.matchOn()),
                audience,
                Exchange.Match.EXACT_OR_LOOSE,
                values -> Verdict.HIT);
    }
}
