package dev.shortlist.campaign.eligibility;

import static java.util.Objects.requireNonNull;

import dev.shortlist.Names;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.KeyJoin;
import dev.shortlist.campaign.candidates.KeyedValues;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.definition.Exclusion;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.engine.ScoringEngine;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.functions;

/** Removes an earlier release's audience. That includes its controls, who would otherwise be controls no more. */
public record ReleaseRule(Exclusion exclusion, ScoringEngine engine, Releases releases) implements Rule {
    @Override
    public String name() {
        return exclusion.name();
    }

    @Override
    public JavaRDD<byte[]> judge(Candidates candidates, JavaRDD<byte[]> codes, Findings findings) {
        Release release = releases.get(requireNonNull(exclusion.release()).longValue());
        SegmentRule.requireMatchable(
                exclusion,
                "Release " + release.id() + ", which the rule " + Names.quote(name()) + " names,",
                release.entity(),
                candidates);
        if (release.replacedBy() != null) {
            findings.block(
                    name(),
                    "Release " + release.id() + ", which the exclusion " + Names.quote(name())
                            + " names, was replaced by release " + release.replacedBy() + ".");
        }
        KeyedValues audience = KeyedValues.ofStored(
                candidates,
                release.frozen().selected().dataset(engine.spark().session(), engine.folder()),
                functions.lit(0));
        return KeyJoin.match(
                candidates,
                candidates.ids(name(), exclusion.matchOn()),
                audience,
                KeyJoin.Match.EXACT_OR_LOOSE,
                values -> Verdict.REMOVE);
    }
}
