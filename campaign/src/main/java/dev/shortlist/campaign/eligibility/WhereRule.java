package dev.shortlist.campaign.eligibility;

import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.Partitions;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.definition.Channel;
import dev.shortlist.segment.Filter;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** Removes the customers whose columns, as stored with the scores, pass a filter, and the customers for whom the filter is neither true nor false. */
public record WhereRule(String name, String where, @Nullable Channel channel) implements Rule {
    @Override
    public JavaRDD<byte[]> judge(Candidates candidates, JavaRDD<byte[]> codes, Findings findings) {
        Filter.Bound filter = candidates.usingKept(
                name,
                Filter.parse(where).columnNames(),
                () -> Filter.bind(where, candidates.table(), candidates.run().today()));
        Column unknown = filter.passes().isNull().or(filter.candidates());
        Column verdict = functions.when(filter.passes(), Verdict.REMOVE).when(unknown, Verdict.UNKNOWN);
        Candidates.Layout layout = candidates.layout();
        return Partitions.read(candidates.column(verdict.otherwise(Verdict.KEEP)), (partition, rows) -> {
            byte[] answers = new byte[layout.size(partition)];
            for (int row = 0; row < answers.length; row++) {
                answers[row] = rows.next().getByte(0);
            }
            return answers;
        });
    }
}
