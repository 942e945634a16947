package dev.shortlist.campaign.eligibility;

import static java.util.Objects.requireNonNull;

import dev.shortlist.Names;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.definition.Channel;
import dev.shortlist.campaign.definition.Exclusion;
import dev.shortlist.segment.Filter;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/**
 * A filter that is marked as consent. It is tested against the run's source as it is now, and also against the columns stored with the
 * scores, if they include every column that the filter uses. Either test can remove a customer.
 */
public record ConsentRule(Exclusion exclusion, CurrentSource source) implements Rule {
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
        String where = requireNonNull(exclusion.where());
        boolean kept = Filter.parse(where).columnNames().stream()
                .noneMatch(column ->
                        Names.matches(column, candidates.table().columns()).isEmpty());
        JavaRDD<byte[]> then = kept
                ? new WhereRule(name(), where, channel()).judge(candidates, codes, findings)
                : candidates.filled(Verdict.KEEP);
        return then.zip(source.answers(exclusion, candidates, findings)).map(part -> {
            byte[] either = part._1().clone();
            for (int row = 0; row < either.length; row++) {
                byte now = part._2()[row];
                if (either[row] == Verdict.KEEP && now != CurrentSource.FILTER_FALSE) {
                    either[row] = now == CurrentSource.MISSING ? Verdict.UNKNOWN : now;
                }
            }
            return either;
        });
    }
}
