package dev.shortlist.campaign.selection;

import dev.shortlist.segment.Filter;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;

/** Removes those whose kept columns pass a filter, and those for whom it is neither true nor false. */
record WhereRule(String name, String where) implements Rule {
    @Override
    public JavaRDD<byte[]> judge(Board board, JavaRDD<byte[]> verdicts, Findings findings) {
        Filter.Bound filter = board.usingKept(
                name, () -> Filter.bind(where, board.table(), board.run().today()));
        Column unknown = filter.passes().isNull().or(filter.candidates());
        Board.Layout layout = board.layout();
        return board.rows(functions
                        .when(filter.passes(), Verdict.HIT)
                        .when(unknown, Verdict.UNKNOWN)
                        .otherwise((byte) 0))
                .mapPartitionsWithIndex(
                        (partition, rows) -> {
                            byte[] answers = new byte[layout.size(partition)];
                            for (int row = 0; row < answers.length; row++) {
                                answers[row] = rows.next().getByte(0);
                            }
                            return List.of(answers).iterator();
                        },
                        true);
    }
}
