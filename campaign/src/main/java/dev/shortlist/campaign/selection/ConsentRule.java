package dev.shortlist.campaign.selection;

import static java.util.Objects.requireNonNull;

import dev.shortlist.campaign.Exclusion;
import dev.shortlist.segment.Filter;
import dev.shortlist.text.Names;
import org.apache.spark.api.java.JavaRDD;

/**
 * A filter that is marked as consent. It is held against the run's source as that is now, and against the kept columns
 * too if the run kept those that it needs. Either can remove a customer.
 */
record ConsentRule(Exclusion exclusion, CurrentSource source) implements Rule {
    @Override
    public String name() {
        return exclusion.name();
    }

    @Override
    public JavaRDD<byte[]> judge(Board board, JavaRDD<byte[]> verdicts, Findings findings) {
        String where = requireNonNull(exclusion.where());
        boolean kept = Filter.parse(where).columnNames().stream()
                .noneMatch(
                        column -> Names.matches(column, board.table().columns()).isEmpty());
        JavaRDD<byte[]> then =
                kept ? new WhereRule(name(), where).judge(board, verdicts, findings) : board.filled((byte) 0);
        return then.zip(source.answers(exclusion, board, findings)).map(part -> {
            byte[] either = part._1().clone();
            for (int row = 0; row < either.length; row++) {
                byte now = part._2()[row];
                if (either[row] == 0 && now != CurrentSource.DOES_NOT_PASS) {
                    either[row] = now == CurrentSource.MISSING ? Verdict.UNKNOWN : now;
                }
            }
            return either;
        });
    }
}
