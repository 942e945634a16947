package dev.shortlist.campaign.eligibility;

import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.KeyIds;
import dev.shortlist.campaign.candidates.KeyJoin;
import dev.shortlist.campaign.candidates.Verdict;
import org.apache.spark.api.java.JavaRDD;

/** Removes all but the best eligible customer for each value of a column. Customers with a blank value are all kept. */
public record HouseholdRule(String column) implements Rule {
    @Override
    public String name() {
        return "one per " + column;
    }

    @Override
    public JavaRDD<byte[]> judge(Candidates candidates, JavaRDD<byte[]> codes, Findings findings) {
        JavaRDD<long[]> ids = candidates.ids(name(), column);
        return ids.zip(KeyJoin.best(candidates, ids, codes))
                .map(part -> Verdict.removeIf(
                        part._2().length, row -> part._2()[row] != KeyJoin.BEST && !KeyIds.isBlank(part._1(), row)));
    }
}
