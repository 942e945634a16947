package dev.shortlist.campaign.selection;

import dev.shortlist.campaign.Exclusion;
import dev.shortlist.campaign.release.Releases;
import dev.shortlist.campaign.release.Withholding;
import dev.shortlist.engine.ScoringEngine;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;

/**
 * A release's list, held against consent as that is now.
 *
 * @param verdicts the release's, with {@link Verdict#WITHHELD} for those who must not be contacted
 * @param reasons for each who is withheld for the first time, the place of their rule in {@code rules}, from 1
 * @param withheld how many are, {@code newlyWithheld} of them for the first time
 */
public record ConsentRetest(
        JavaRDD<byte[]> verdicts, JavaRDD<byte[]> reasons, List<String> rules, long withheld, long newlyWithheld) {

    /** What a list is held against. */
    public record Request(List<Exclusion> consents, List<Withholding> earlier) {}

    public static ConsentRetest of(
            Request request,
            Board board,
            JavaRDD<byte[]> released,
            Findings findings,
            ScoringEngine engine,
            Releases releases) {
        List<String> names = new ArrayList<>();
        JavaRDD<byte[]> verdicts = released;
        JavaRDD<byte[]> reasons = board.filled((byte) 0);
        for (Rule rule : Selection.exclusionRules(request.consents, request.earlier, engine, releases)) {
            JavaRDD<byte[]> answers = board.keep(rule.judge(board, verdicts, findings));
            if (!(rule instanceof WithheldRule)) {
                names.add(rule.name());
                reasons = marking(reasons, verdicts, answers, (byte) names.size());
            }
            verdicts = board.keep(marking(verdicts, verdicts, answers, (byte) Verdict.WITHHELD));
        }
        return new ConsentRetest(
                verdicts,
                reasons,
                names,
                Tallies.ofVerdicts(verdicts)[Verdict.WITHHELD],
                board.count() - Tallies.ofVerdicts(reasons)[0]);
    }

    /** Puts a mark on those who would be contacted, and whom a rule removes. */
    private static JavaRDD<byte[]> marking(
            JavaRDD<byte[]> marks, JavaRDD<byte[]> verdicts, JavaRDD<byte[]> answers, byte mark) {
        return marks.zip(verdicts.zip(answers)).map(part -> {
            byte[] after = part._1().clone();
            for (int row = 0; row < after.length; row++) {
                if (Verdict.cellOf(part._2()._1()[row]) >= 0 && part._2()._2()[row] != 0) {
                    after[row] = mark;
                }
            }
            return after;
        });
    }
}
