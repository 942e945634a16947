package dev.shortlist.campaign.selection;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.Exclusion;
import dev.shortlist.campaign.release.Releases;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.ranking.Keys;
import dev.shortlist.segment.Filter;
import dev.shortlist.segment.SegmentDefinition;
import dev.shortlist.source.Source;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Spark;
import dev.shortlist.text.Names;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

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
        Records members;
        try {
            members = read(board, engine.segments().get(segment), findings);
        } catch (Exception e) {
            ShortlistException cause = Spark.explain(e);
            throw new ShortlistException(
                    cause.code(),
                    List.of("The exclusion " + Names.quote(name()) + " cannot be applied, so there is no list. "
                            + cause.getMessage()),
                    e);
        }
        JavaRDD<byte[]> answers = board.keep(Exchange.match(
                board, ids, members, values -> Ints.contains(values, Verdict.HIT) ? Verdict.HIT : Verdict.UNKNOWN));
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

    private Records read(Board board, SegmentDefinition segment, Findings findings) {
        Source source = engine.sources().resolve(segment.source());
        requireSameEntity(exclusion, source.definition().entity(), board);
        try (Table table = engine.sources().openWhole(source)) {
            if (Table.ROW_NUMBER.equals(table.key())
                    && !source.equals(board.run().spec().source())) {
                throw ShortlistException.invalid(
                        "Source " + source.name() + " has no key, and its row numbers are no customers. Set its key.");
            }
            Column key = Keys.of(table, table.requireKey());
            Filter.Bound filter = Filter.bind(segment.where(), table, LocalDate.now(ZoneOffset.UTC));
            Dataset<Row> members =
                    table.rows().where(filter.candidates().or(filter.passes().isNull()));
            if (table.mayBeFlawed(table.requireKey())
                    && !members.where(key.isNull().and(table.flaw().isNotNull()))
                            .isEmpty()) {
                findings.doubt(
                        name(),
                        "Source " + source.name() + ", which the exclusion " + Names.quote(name())
                                + " reads, has a broken row whose key cannot be read.");
            }
            return Records.of(
                    board,
                    members,
                    key,
                    functions.when(filter.passes(), Verdict.HIT).otherwise(Verdict.UNKNOWN));
        }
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
