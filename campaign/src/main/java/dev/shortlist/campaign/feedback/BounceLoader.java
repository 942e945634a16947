package dev.shortlist.campaign.feedback;

import static dev.shortlist.Texts.formatted;

import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.history.Bounces;
import dev.shortlist.campaign.history.Decision;
import dev.shortlist.campaign.history.DecisionFileWriter;
import dev.shortlist.campaign.history.DecisionTable;
import dev.shortlist.campaign.history.Recipients;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.ledger.Command;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.commit.Attempt;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.erasure.ErasedKeys;
import dev.shortlist.key.Keys;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.storage.StoredRows;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.functions;

/** Reads a file of bounced keys, and records those customers as undelivered. Customers who are already recorded are unchanged. */
public record BounceLoader(ScoringEngine engine, Releases releases) {

    /** Up to this many unmatched or newly bounced keys are too few to suggest a wrong file. */
    private static final int FEW = 10;

    private static final String GIVEN = "given";
    private static final String LOOSE = "loose";

    /**
     * Accounts for the keys of a file: {@code keys} = {@code added} + {@code already} + {@code unmatched}.
     *
     * @param unmatched how many keys belong to no exported customer, such as those of seed addresses (the sender's own staff)
     * @param undelivered how many of the release's customers are now undelivered, counting all bounce files
     */
    public record Result(
            long release,
            long keys,
            long added,
            long already,
            long unmatched,
            List<String> unmatchedExamples,
            long rowsWithoutKey,
            long undelivered) {}

    /** @param committed runs in the transaction that adds the bounces; it is not called if no bounce is new */
    public Result load(long id, SourceDefinition file, Confirmation confirmation, Consumer<Result> committed) {
        return engine.committer().run(attempt -> {
            Release release = exported(id);
            Dataset<Row> keys = engine.dataset(new BounceFile(engine, release)
                            .copyKeys(file, attempt.scratch(release.frozen().directory() + "/keys-")))
                    .toDF(GIVEN);
            return load(attempt, release, keys, confirmation, committed);
        });
    }

    /** Returns the release, or throws if its state is not exported, since no message can then have bounced. */
    public Release exported(long id) {
        return releases.changes().check(new Command.LoadBounces(id));
    }

    private Result load(
            Attempt attempt,
            Release release,
            Dataset<Row> keys,
            Confirmation confirmation,
            Consumer<Result> committed) {

        Column key = functions.col(GIVEN);
        ErasedKeys erased = engine.erasures().of(release.entity()).keys();
        Dataset<Row> given = keys.where(key.isNotNull().and(erased.lacks(key))).distinct();
        Dataset<Row> matched =
                match(given, release.frozen().selected().dataset(engine)).persist();
        String directory = attempt.output(release.frozen().directory() + "/bounces-");
        try {
            Dataset<Row> sent = among(matched, release.addressees());
            Row strays = given.join(sent, GIVEN, "left_anti")
                    .agg(functions.count(GIVEN), functions.min(GIVEN), functions.max(GIVEN))
                    .first();
            List<String> examples = Stream.of(strays.getString(1), strays.getString(2))
                    .filter(Objects::nonNull)
                    .distinct()
                    .map(Names::shorten)
                    .toList();
            if (!examples.isEmpty() && matched.isEmpty()) {
                throw ShortlistException.invalid(Message.of("No key of the file, such as ")
                        .thenValue(examples.get(0))
                        .then(", is in release " + release.id() + ". Check the release's number."));
            }
            Dataset<Row> fresh = sent.select(StoredRows.KEY, "rank").distinct();
            for (Bounces earlier : release.bounces()) {
                fresh = fresh.join(earlier.decisions().dataset(engine), StoredRows.KEY, "left_anti");
            }
            long count = given.count();
            if (confirmation == Confirmation.NOT_GIVEN) {
                requirePlausible(release, count, strays.getLong(0), fresh.count());
            }

            DecisionTable added = DecisionFileWriter.writeAll(
                    fresh, engine.folder(), directory, release.subject(), Decision.Outcome.UNDELIVERED, null);
            Result result = new Result(
                    release.id(),
                    count,
                    added.count(),
                    count - strays.getLong(0) - added.count(),
                    strays.getLong(0),
                    examples,
                    keys.where(key.isNull()).count(),
                    release.undelivered() + added.count());
            if (added.count() == 0) {
                return result;
            }
            long notWithheld = among(fresh, release.recipients()).count();
            return attempt.commit(() -> releases.get(release.id()).hasSameRecipientsAs(release), () -> {
                releases.changes().addBounces(release.id(), added, notWithheld);
                committed.accept(result);
                return result;
            });
        } finally {
            matched.unpersist();
        }
    }

    /** Refuses a file that seems to be of another release, or to list delivered customers too. Bounces cannot be undone, and weekly lists overlap. */
    private static void requirePlausible(Release release, long keys, long unmatched, long added) {
        String sign = null;
        if (added > 0 && unmatched > FEW && 2 * unmatched > keys) {
            sign = formatted(
                    "Of the file's %,d keys, %,d were not sent release %d, so the file may belong to another release.",
                    keys, unmatched, release.id());
        } else if (added > FEW && 2 * added > release.count()) {
            sign = formatted(
                    "The file has %,d of the release's %,d customers,"
                            + " so it may also list customers whose message was delivered.",
                    added, release.count());
        }
        if (sign != null) {
            throw ShortlistException.conflict(Message.of(
                    sign + " No bounces were recorded. If all these messages really bounced, ",
                    Remedy.flag("confirm")));
        }
    }

    private Dataset<Row> among(Dataset<Row> customers, Recipients recipients) {
        return customers.join(recipients.dataset(engine), StoredRows.KEY, "left_semi");
    }

    /** Pairs each given key with a selected customer. A key matches exactly, or loosely (123 for 00123) if that fits only one customer. */
    private static Dataset<Row> match(Dataset<Row> given, Dataset<Row> selected) {
        Dataset<Row> near = given.withColumn(LOOSE, Keys.loose(functions.col(GIVEN)))
                .join(
                        selected.select(StoredRows.KEY, "rank").withColumn(LOOSE, Keys.loose(StoredRows.keyText())),
                        LOOSE);
        return near.withColumn("fits", functions.count(LOOSE).over(Window.partitionBy(GIVEN)))
                .where(functions.col("fits").equalTo(1).or(StoredRows.keyText().equalTo(functions.col(GIVEN))))
                .select(GIVEN, StoredRows.KEY, "rank");
    }
}
