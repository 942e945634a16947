package dev.shortlist.campaign.measure;

import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.definition.Holdout;
import dev.shortlist.campaign.eligibility.FeedCheck;
import dev.shortlist.campaign.eligibility.FeedSizes;
import dev.shortlist.campaign.eligibility.Findings;
import dev.shortlist.campaign.feed.FeedPolicy;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.join.KeyJoin;
import dev.shortlist.campaign.join.RddCache;
import dev.shortlist.catalog.Ref;
import dev.shortlist.commit.Attempt;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.export.Destination;
import dev.shortlist.export.Manifest;
import dev.shortlist.export.OutgoingList;
import dev.shortlist.export.Written;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.SortedFiles;
import dev.shortlist.storage.StoredRows;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import scala.Tuple2;

/** Writes out the keys of a segment's held-out customers, so that other channels can leave them alone too. */
public record HoldoutExporter(ScoringEngine engine, Campaigns campaigns) {

    /** @param leaving a callback that runs in the commit, before the list becomes visible at its destination */
    public Written export(String segment, List<String> allowed, Destination destination, Consumer<Written> leaving) {
        return engine.committer().run(attempt -> export(attempt, segment, allowed, destination, leaving));
    }

    private Written export(
            Attempt attempt, String segment, List<String> allowed, Destination destination, Consumer<Written> leaving) {
        Holdout holdout = campaigns
                .settings()
                .heldOut()
                .orElseThrow(() -> ShortlistException.conflict(
                        "The workspace has no holdout. An admin sets one in the settings, as in holdout: 5%."));
        try (RddCache cache = new RddCache()) {
            SegmentKeys members = SegmentKeys.read(engine, segment, cache);
            if (members.records().count() == 0) {
                throw ShortlistException.conflict("Segment " + segment
                        + " has nobody, so its holdout would be empty. Check that its source has been loaded.");
            }
            JavaRDD<Tuple2<Long, List<String>>> distinct = KeyJoin.of(List.of(members.records()))
                    .map(bucket -> new Tuple2<>(
                            (long) bucket.keys(),
                            IntStream.range(0, bucket.keys())
                                    .mapToObj(bucket::text)
                                    .filter(holdout.ofKeys())
                                    .toList()));
            cache.keep(distinct);
            Findings findings = new Findings(allowed);
            FeedSizes sizes = new FeedSizes(engine);
            new FeedCheck(segment, Ref.segment(segment), FeedPolicy.Use.HOLDOUT, sizes, findings)
                    .checkSize(distinct.map(Tuple2::_1).reduce(Long::sum));
            findings.throwIfBlocked();
            Column key = functions.col(StoredRows.KEY);
            JavaRDD<String> heldOut = distinct.flatMap(bucket -> bucket._2().iterator());
            Dataset<Row> sorted = engine.spark()
                    .session()
                    .createDataset(heldOut.rdd(), Encoders.STRING())
                    .toDF(StoredRows.KEY)
                    .orderBy(functions.length(key), key);
            List<Field> fields = List.of(new Field(members.key(), Field.Type.TEXT));
            StoredRows held =
                    new SortedFiles(engine.folder(), attempt.scratch(Releases.DIRECTORY + "/"), fields).write(sorted);
            OutgoingList list =
                    OutgoingList.of(held.in(engine.folder()), held.count(), new Manifest.Subject(segment + "-holdout"));
            return destination.write(list, Destination.Gate.committing(attempt, written -> {
                sizes.record(findings);
                leaving.accept(written);
            }));
        }
    }
}
