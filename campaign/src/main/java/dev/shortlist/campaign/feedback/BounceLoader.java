package dev.shortlist.campaign.feedback;

import static dev.shortlist.Texts.formatted;

import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.history.Decision;
import dev.shortlist.campaign.history.DecisionFileWriter;
import dev.shortlist.campaign.history.DecisionTable;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.join.Bucket;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.campaign.ledger.Command;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.commit.Attempt;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.erasure.ErasedKeys;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.storage.StoredRows;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.functions;
import scala.Tuple2;

/** Reads a file of bounced keys, and records those customers as undelivered. Customers who are already recorded are unchanged. */
public record BounceLoader(ScoringEngine engine, Releases releases) {

    /** Up to this many unmatched or newly bounced keys are too few to suggest a wrong file. */
    private static final int FEW = 10;

    private static final int BOUNCES_PER_FILE = 250_000;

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
            StoredRows keys = new BounceFile(engine, release)
                    .copyKeys(file, attempt.scratch(release.frozen().directory() + "/keys-"));
            return load(attempt, release, keys, confirmation, committed);
        });
    }

    /** Returns the release, or throws if its state is not exported, since no message can then have bounced. */
    public Release exported(long id) {
        return releases.changes().check(new Command.LoadBounces(id));
    }

    private Result load(
            Attempt attempt, Release release, StoredRows keys, Confirmation confirmation, Consumer<Result> committed) {
        ErasedKeys erased = engine.erasures().of(release.entity()).keys();
        JavaRDD<Bucket> buckets = BounceMatch.join(
                engine,
                release,
                KeyedRecords.ofStored(
                        engine,
                        List.of(keys),
                        (table, row, payload) -> !erased.contains(row.cell(0).value())));
        BounceMatch match = buckets.map(BounceMatch::of).reduce(BounceMatch::plus);
        List<String> examples =
                match.unsent().examples().stream().map(Names::shorten).toList();
        if (!examples.isEmpty() && match.matched() == 0) {
            throw ShortlistException.invalid(Message.of("No key of the file, such as ")
                    .thenValue(examples.get(0))
                    .then(", is in release " + release.id() + ". Check the release's number."));
        }
        long unmatched = match.unsent().count();
        if (confirmation == Confirmation.NOT_GIVEN) {
            requirePlausible(release, match.keys(), unmatched, match.added());
        }
        Result result = new Result(
                release.id(),
                match.keys(),
                match.added(),
                match.keys() - unmatched - match.added(),
                unmatched,
                examples,
                engine.dataset(keys)
                        .where(functions.col(StoredRows.KEY).isNull())
                        .count(),
                release.undelivered() + match.added());
        if (match.added() == 0) {
            return result;
        }
        DecisionFileWriter.Subject subject = release.subject();
        DecisionTable added = DecisionFileWriter.writeAll(
                buckets.flatMap(bucket -> BounceMatch.undelivered(bucket, subject.key()))
                        .sortBy(Tuple2::_1, true, (int) (match.added() / BOUNCES_PER_FILE + 1)),
                match.added(),
                engine.folder(),
                attempt.output(release.frozen().directory() + "/bounces-"),
                subject,
                subject.label(Decision.Outcome.UNDELIVERED, null, null));
        return attempt.commit(() -> releases.get(release.id()).hasSameRecipientsAs(release), () -> {
            releases.changes().addBounces(release.id(), added, match.notWithheld());
            committed.accept(result);
            return result;
        });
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
}
