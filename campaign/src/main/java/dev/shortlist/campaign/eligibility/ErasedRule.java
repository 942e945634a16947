package dev.shortlist.campaign.eligibility;

import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.KeyIds;
import dev.shortlist.campaign.candidates.Verdict;
import org.apache.spark.api.java.JavaRDD;

/** Removes the placeholder rows of customers who were erased after the run was scored. */
public record ErasedRule() implements Rule {
    private static final String NAME = "erased since the run";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public JavaRDD<byte[]> judge(Candidates candidates, JavaRDD<byte[]> codes, Findings findings) {
        return candidates.ids(NAME, null).map(ids -> Verdict.removeIf(ids.length / 2, row -> KeyIds.isBlank(ids, row)));
    }
}
