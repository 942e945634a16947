package dev.shortlist.campaign.eligibility;

import dev.shortlist.Names;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.KeyJoin;
import dev.shortlist.campaign.candidates.KeyedValues;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.definition.Exclusion;
import dev.shortlist.campaign.history.ContactHistory;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.erasure.ErasedKeys;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.functions;

/** Removes the customers that other releases selected. Their controls are removed too, since contacting a control would spoil the comparison. */
public record ReleaseRule(Exclusion exclusion, ScoringEngine engine, List<Release> releases) implements Rule {
    @Override
    public String name() {
        return exclusion.name();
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
        JavaRDD<long[]> ids = candidates.ids(name(), exclusion.matchOn());
        Optional<KeyedValues> selected = ContactHistory.of(releases, engine.spark(), engine.folder()).stream()
                .map(audience -> KeyedValues.ofStored(candidates, audience, functions.lit((int) Verdict.REMOVE)))
                .reduce(KeyedValues::plus);
        selected.filter(unused -> exclusion.consent())
                .ifPresent(records -> findings.optOuts.add(new OptOuts(exclusion.matchOn(), records, ErasedKeys.NONE)));
        return selected.map(records ->
                        KeyJoin.match(candidates, ids, records, KeyJoin.Match.EXACT_OR_LOOSE, Verdict::strongest))
                .orElseGet(() -> candidates.filled(Verdict.KEEP));
    }
}
