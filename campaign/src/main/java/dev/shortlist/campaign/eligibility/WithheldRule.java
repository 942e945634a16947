package dev.shortlist.campaign.eligibility;

import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.history.DecisionTable;
import dev.shortlist.engine.ScoringEngine;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;

/** Removes the customers who were left out at export, or bounced, in another release of the campaign for the same date, even if no rule would remove them now. */
public record WithheldRule(List<DecisionTable> withholdings, ScoringEngine engine) implements Rule {
    @Override
    public String name() {
        return "withheld earlier";
    }

    @Override
    public boolean isShownIfNoneRemoved() {
        return false;
    }

    @Override
    public JavaRDD<byte[]> judge(Candidates candidates, JavaRDD<byte[]> codes, Findings findings) {
        return Rule.matchKeys(candidates, List.of(DecisionTable.keysOf(engine, withholdings)), values -> Verdict.REMOVE)
                .answers();
    }
}
