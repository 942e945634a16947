package dev.shortlist.campaign.eligibility;

import static dev.shortlist.Texts.formatted;

import dev.shortlist.Names;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.CodeCounts;
import dev.shortlist.campaign.candidates.KeyMatch;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.definition.Entities;
import dev.shortlist.campaign.definition.Exclusion;
import dev.shortlist.campaign.feed.FeedPolicy;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.source.Source;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;

/**
 * Reads the run's source as it is now. A customer who is no longer in the source has unknown consent, and a source that has lost
 * many customers is probably being reloaded. One read finds both who is missing and who passes a filter, so no reload can come
 * between the two.
 */
public final class CurrentSource {
    /** The answer for a customer who has no row in the source. The other answers are the filter's verdicts. */
    static final byte MISSING = 0;

    /** The customer is in the source and the consent filter is not true for them. The code reuses LOOSE, a verdict that a join on exact keys never gives. */
    static final byte FILTER_FALSE = Verdict.LOOSE;

    private final ScoringEngine engine;
    private final Map<Exclusion, JavaRDD<byte[]>> read = new HashMap<>();

    CurrentSource(ScoringEngine engine) {
        this.engine = engine;
    }

    /** Returns the result of a consent rule's filter on each customer's current row. For a rule with no filter, every present customer gets FILTER_FALSE. */
    JavaRDD<byte[]> answers(Exclusion rule, Candidates candidates, Findings findings) {
        return read.computeIfAbsent(
                rule, unused -> FeedReader.forRule(rule.name(), () -> read(rule, candidates, findings)));
    }

    private JavaRDD<byte[]> read(Exclusion rule, Candidates candidates, Findings findings) {
        Source source = engine.sourceNow(candidates.run());
        String name = source.name();
        String where = rule.where();
        if (where == null && engine.isUnchangedSince(candidates.run())) {
            return candidates.filled(FILTER_FALSE);
        }
        FeedReader reader = new FeedReader(engine, candidates::keep);
        FeedReader.Feed feed = reader.read(source, FeedReader.Scope.RUN_SOURCE, table -> {
            Column verdict = where == null
                    ? functions.lit(0)
                    : reader.judgedBy(where, table).value();
            return new FeedReader.Rows(functions.lit(true), verdict);
        });
        Entities.requireSame(
                "As it is now, " + source.title(), feed.entity(), candidates.entity(), "Score the segment again.");
        JavaRDD<byte[]> answers = candidates.keep(KeyMatch.of(
                        candidates,
                        candidates.keys(),
                        List.of(feed.records()),
                        KeyMatch.Match.EXACT,
                        values -> Verdict.strongest(values) == 0 ? FILTER_FALSE : Verdict.strongest(values))
                .answers());
        if (where != null) {
            findings.optOuts.add(new OptOuts(null, feed.records(), feed.erasedRows()));
        }
        long[] counts = CodeCounts.of(answers);
        long present = candidates.count() - candidates.rows().gaps();
        if (where != null && name != null) {
            FeedCheck check = new FeedCheck(
                    rule.name(), Ref.source(name), FeedPolicy.Use.CONSENT, new FeedSizes(engine), findings);
            check.checkInputs(feed);
            check.checkMatches(present - counts[FILTER_FALSE], candidates.run(), where);
        }
        long missing = counts[MISSING] - candidates.rows().gaps();
        if (FeedPolicy.lacksCustomers(missing, present)) {
            findings.block(
                    rule.name(),
                    formatted(
                            "The rule %s cannot tell the consent of %,d of the run's %,d customers, who are no longer in %s."
                                    + " If the source is being loaded, wait for the load to end."
                                    + " Going on leaves these customers out of this release for good.",
                            Names.quote(rule.name()), missing, present, source.title()));
        }
        return answers;
    }
}
