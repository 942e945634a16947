package dev.shortlist.campaign.selection;

import org.apache.spark.api.java.JavaRDD;

/** Removes all but the best eligible customer for each value of a column. Blank values are no household. */
record HouseholdRule(String column) implements Rule {
    @Override
    public String name() {
        return "one per " + column;
    }

    @Override
    public JavaRDD<byte[]> judge(Board board, JavaRDD<byte[]> verdicts, Findings findings) {
        JavaRDD<long[]> ids = board.ids(name(), column);
        return ids.zip(Exchange.best(board, ids, verdicts)).map(part -> {
            byte[] answers = new byte[part._2().length];
            for (int row = 0; row < answers.length; row++) {
                answers[row] = part._2()[row] == Verdict.HIT || Ids.isBlank(part._1(), row) ? 0 : Verdict.HIT;
            }
            return answers;
        });
    }
}
