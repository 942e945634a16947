package dev.shortlist.campaign.selection;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Bytes;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.Exclusion;
import dev.shortlist.campaign.release.Releases;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.segment.SegmentDefinition;
import dev.shortlist.text.Names;
import java.util.Locale;
import org.apache.spark.api.java.JavaRDD;

/**
 * Removes those who are in a segment, which is read afresh. It fails closed: a row that the segment's filter cannot
 * judge counts as in, and a segment that looks broken raises a doubt.
 */
record SegmentRule(Exclusion exclusion, ScoringEngine engine, Releases releases) implements Rule {
    @Override
    public String name() {
        return exclusion.name();
    }

    @Override
    public JavaRDD<byte[]> judge(Board board, JavaRDD<byte[]> verdicts, Findings findings) {
        String segment = requireNonNull(exclusion.segment());
        JavaRDD<long[]> ids = board.ids(name(), exclusion.matchOn());
        SegmentDefinition definition = engine.segments().get(segment);
        Members reader = new Members(engine, exclusion, board, findings);
        Records members = reader.read(() -> engine.sources().resolve(definition.source()), definition.where());
        JavaRDD<byte[]> answers = reader.match(ids, members);
        String subject = "Segment " + segment + ", which the exclusion " + Names.quote(name()) + " reads, ";
        long before = releases.lastSizeOf(segment);
        findings.segmentSizes.put(segment, members.count());
        if (members.count() == 0 && !exclusion.mayBeEmpty()) {
            findings.doubt(name(), subject + "is empty. Its feed may be broken.");
        } else if (before > 0 && 2 * members.count() <= before) {
            findings.doubt(
                    name(),
                    subject
                            + String.format(
                                    Locale.ROOT,
                                    "has %,d rows, and had %,d at the last release. Its feed may be broken.",
                                    members.count(),
                                    before));
        } else if (!exclusion.mayBeEmpty()
                && answers.filter(part -> Bytes.contains(part, Verdict.HIT) || Bytes.contains(part, Verdict.UNKNOWN))
                                .count()
                        == 0) {
            findings.doubt(
                    name(),
                    subject + "matches nobody in the run. Its keys may be spelled another way, as 00123 for 123.");
        }
        return answers;
    }

    /** Household 123 is not customer 123. */
    static void requireSameEntity(Exclusion exclusion, String entity, Board board) {
        if (exclusion.matchOn() == null && !entity.equals(board.entity())) {
            throw ShortlistException.invalid("The keys of " + Names.quote(exclusion.name()) + " are of entity " + entity
                    + ", and those of the run of " + board.entity() + ". Name the kept column that holds the " + entity
                    + " with match_on.");
        }
    }
}
