package dev.shortlist.campaign.selection;

import com.google.common.primitives.Ints;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.Exclusion;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.ranking.Keys;
import dev.shortlist.segment.Filter;
import dev.shortlist.source.Source;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Spark;
import dev.shortlist.text.Names;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** Reads afresh who in a source passes an exclusion's filter. A row that the filter cannot judge counts as passing. */
record Members(ScoringEngine engine, Exclusion exclusion, Board board, Findings findings) {

    Records read(Supplier<Source> source, @Nullable String where) {
        try {
            return read(source.get(), where);
        } catch (Exception e) {
            ShortlistException cause = Spark.explain(e);
            throw new ShortlistException(
                    cause.code(),
                    List.of("The exclusion " + Names.quote(exclusion.name())
                            + " cannot be applied, so there is no list. " + cause.getMessage()),
                    e);
        }
    }

    /** For each customer of the run, whether they are among the members. */
    JavaRDD<byte[]> match(JavaRDD<long[]> ids, Records members) {
        return board.keep(Exchange.match(
                board, ids, members, values -> Ints.contains(values, Verdict.HIT) ? Verdict.HIT : Verdict.UNKNOWN));
    }

    private Records read(Source source, @Nullable String where) {
        SegmentRule.requireSameEntity(exclusion, source.definition().entity(), board);
        try (Table table = engine.sources().openWhole(source)) {
            if (Table.ROW_NUMBER.equals(table.key())
                    && !source.equals(board.run().spec().source())) {
                throw ShortlistException.invalid(
                        "Source " + source.name() + " has no key, and its row numbers are no customers. Set its key.");
            }
            Column key = Keys.of(table, table.requireKey());
            Filter.Bound filter = Filter.bind(where, table, LocalDate.now(ZoneOffset.UTC));
            Dataset<Row> members =
                    table.rows().where(filter.candidates().or(filter.passes().isNull()));
            if (table.mayBeFlawed(table.requireKey())
                    && !members.where(key.isNull().and(table.flaw().isNotNull()))
                            .isEmpty()) {
                findings.doubt(
                        exclusion.name(),
                        "Source " + source.name() + ", which the exclusion " + Names.quote(exclusion.name())
                                + " reads, has a broken row whose key cannot be read.");
            }
            return Records.of(
                    board,
                    members,
                    key,
                    functions.when(filter.passes(), Verdict.HIT).otherwise(Verdict.UNKNOWN));
        }
    }
}
