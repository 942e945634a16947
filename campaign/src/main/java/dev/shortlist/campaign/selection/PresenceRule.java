package dev.shortlist.campaign.selection;

import dev.shortlist.campaign.Exclusion;
import org.apache.spark.api.java.JavaRDD;

/**
 * Removes those who are no longer in the run's source.
 *
 * @param consent the consent rule on whose behalf the source is read
 */
record PresenceRule(Exclusion consent, CurrentSource source) implements Rule {
    @Override
    public String name() {
        return "no longer in the source";
    }

    @Override
    public boolean isShownWhenIdle() {
        return false;
    }

    @Override
    public JavaRDD<byte[]> judge(Board board, JavaRDD<byte[]> verdicts, Findings findings) {
        return source.answers(consent, board, findings).map(now -> {
            byte[] answers = new byte[now.length];
            for (int row = 0; row < answers.length; row++) {
                answers[row] = now[row] == CurrentSource.MISSING ? Verdict.HIT : 0;
            }
            return answers;
        });
    }
}
