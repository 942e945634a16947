package dev.shortlist.campaign.selection;

import static java.util.Objects.requireNonNull;

import dev.shortlist.campaign.Exclusion;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.source.Source;
import org.apache.spark.api.java.JavaRDD;

/**
 * A filter that is marked as consent. The kept columns never change, so it is also held against the run's source as
 * that is now, and either can remove a customer.
 */
record ConsentRule(Exclusion exclusion, ScoringEngine engine) implements Rule {
    @Override
    public String name() {
        return exclusion.name();
    }

    @Override
    public JavaRDD<byte[]> judge(Board board, JavaRDD<byte[]> verdicts, Findings findings) {
        String where = requireNonNull(exclusion.where());
        JavaRDD<byte[]> then = new WhereRule(name(), where).judge(board, verdicts, findings);
        Source scored = board.run().spec().source();
        String source = scored.name();
        Members members = new Members(engine, exclusion, board, findings);
        Records now =
                members.read(() -> source == null ? scored : engine.sources().resolve(source), where);
        return then.zip(members.match(board.ids(name(), null), now)).map(part -> {
            byte[] either = part._1().clone();
            for (int row = 0; row < either.length; row++) {
                either[row] = either[row] != 0 ? either[row] : part._2()[row];
            }
            return either;
        });
    }
}
