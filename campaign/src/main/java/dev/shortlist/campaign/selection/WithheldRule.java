package dev.shortlist.campaign.selection;

import dev.shortlist.campaign.release.Withholding;
import dev.shortlist.engine.ScoringEngine;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;

/** Removes those whom an export has withheld already, whatever their feed says by now. */
record WithheldRule(List<Withholding> withholdings, ScoringEngine engine) implements Rule {
    @Override
    public String name() {
        return "withheld earlier";
    }

    @Override
    public boolean isShownWhenIdle() {
        return false;
    }

    @Override
    public JavaRDD<byte[]> judge(Board board, JavaRDD<byte[]> verdicts, Findings findings) {
        return withholdings.stream()
                .map(each -> Records.ofStored(
                        board, each.rows().dataset(engine.spark().session(), engine.folder()), 0))
                .reduce(Records::plus)
                .map(withheld -> Exchange.match(
                        board, board.ids(name(), null), withheld, Exchange.Match.EXACT_OR_LOOSE, values -> Verdict.HIT))
                .orElseGet(() -> board.filled((byte) 0));
    }
}
