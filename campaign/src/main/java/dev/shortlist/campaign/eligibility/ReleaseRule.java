package dev.shortlist.campaign.eligibility;

import dev.shortlist.Names;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.KeyMatch;
import dev.shortlist.campaign.candidates.KeyTexts;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.definition.Channel;
import dev.shortlist.campaign.definition.Exclusion;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.erasure.ErasedKeys;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/** Removes the customers that other releases selected. Their controls are removed too, since contacting a control would spoil the comparison. */
public record ReleaseRule(Exclusion exclusion, ScoringEngine engine, List<Release> releases) implements Rule {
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
        for (Release release : releases) {
            SegmentRule.requireMatchable(
                    exclusion,
                    "Release " + release.id() + ", which the rule " + Names.quote(name()) + " names,",
                    release.entity(),
                    candidates);
            if (release.entry().replacedBy() != null) {
                findings.block(
                        name(),
                        "Release " + release.id() + ", which the exclusion " + Names.quote(name())
                                + " names, was replaced by release "
                                + release.entry().replacedBy() + ".");
            }
        }
        JavaRDD<KeyTexts> keys = candidates.texts(name(), exclusion.matchOn());
        KeyedRecords selected = KeyedRecords.ofStored(
                engine,
                releases.stream()
                        .map(release -> release.frozen().selected().rows().narrowed(1))
                        .toList(),
                (table, row, payload) -> {
                    payload.addInt(Verdict.REMOVE);
                    return true;
                });
        if (exclusion.consent()) {
            findings.optOuts.add(new OptOuts(exclusion.matchOn(), selected, ErasedKeys.NONE));
        }
        return KeyMatch.of(candidates, keys, List.of(selected), KeyMatch.Match.EXACT_OR_LOOSE, Verdict::strongest)
                .answers();
    }
}
