package dev.shortlist.campaign.eligibility;

import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.definition.Exclusion;
import org.apache.spark.api.java.JavaRDD;

/**
 * Removes the customers who are no longer in the run's source.
 *
 * @param consent the consent rule on whose behalf the source is read
 */
public record PresenceRule(Exclusion consent, CurrentSource source) implements Rule {
    @Override
    public String name() {
        return "no longer in the source";
    }

    @Override
    public boolean isShownIfNoneRemoved() {
        return false;
    }

    @Override
    public JavaRDD<byte[]> judge(Candidates candidates, JavaRDD<byte[]> codes, Findings findings) {
        return source.answers(consent, candidates, findings)
                .map(now -> Verdict.removeIf(now.length, row -> now[row] == CurrentSource.MISSING));
    }
}
