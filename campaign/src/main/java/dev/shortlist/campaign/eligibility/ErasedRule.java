package dev.shortlist.campaign.eligibility;

import dev.shortlist.campaign.candidates.Candidates;
import org.apache.spark.api.java.JavaRDD;

/** Removes the placeholder rows of customers who were erased after the run was scored. */
public record ErasedRule() implements Rule {

    @Override
    public String name() {
        return "erased since the run";
    }

    @Override
    public JavaRDD<byte[]> judge(Candidates candidates, JavaRDD<byte[]> codes, Findings findings) {
        return candidates.gaps();
    }
}
