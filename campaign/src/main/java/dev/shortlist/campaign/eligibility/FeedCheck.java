package dev.shortlist.campaign.eligibility;

import static dev.shortlist.Texts.formatted;

import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.campaign.feed.FeedPolicy;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.catalog.Ref;
import dev.shortlist.json.Json;
import dev.shortlist.key.KeyForms;
import dev.shortlist.run.store.Run;
import dev.shortlist.segment.SegmentDefinition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Applies the {@link FeedPolicy} to one feed (data that a list depends on, such as opt-outs), and reports each problem as a warning or a
 * blocker.
 *
 * @param rule the name that a user passes to {@code allow} to use the feed despite a problem
 * @param feed a segment or a source
 */
public record FeedCheck(String rule, Ref feed, FeedPolicy.Use use, FeedSizes sizes, Findings findings) {
    /**
     * Checks a source or segment of customers to exclude, and returns whether it looks sound.
     *
     * @param matches how many of the run's customers the feed matches
     */
    boolean checkRecords(KeyedRecords records, long size, long matches, boolean mayBeEmpty) {
        List<Message> signs = new ArrayList<>();
        if (records.keyless() > 0) {
            signs.add(Message.of(formatted(
                    "has %,d row(s) whose key is blank or cannot be read, so those rows cannot exclude anyone.",
                    records.keyless())));
        }
        Optional<Message> shrinkage = shrinkage(size);
        if (size == 0 && !mayBeEmpty) {
            signs.add(Message.of("is empty. Check how it was loaded, and try again."));
        } else if (shrinkage.isPresent()) {
            signs.add(shrinkage.get());
        } else if (matches == 0 && !mayBeEmpty) {
            signs.add(Message.of("matches nobody in the run. Check that its keys are those of the run."));
        }
        return note(size, signs);
    }

    /** Compares the size of the source or segment with its last accepted size, and returns whether it looks sound. */
    public boolean checkSize(long size) {
        return note(size, shrinkage(size).stream().toList());
    }

    /** Catches faults that leave an opt-out list's size unchanged: reformatted keys, or reset opt-out flags. */
    void checkMatches(long matches, Run run, @Nullable String where) {
        SegmentDefinition scored = run.spec().segment();
        Ref ref = FeedSizes.matchesOf(feed, Json.digest(Arrays.asList(scored.source(), scored.where(), where)));
        long before = sizes.of(ref).last();
        boolean halved = FeedPolicy.hasLostMatches(matches, before);
        if (halved) {
            findings.block(
                    rule,
                    orAccept(formatted(
                            "The rule %s finds %,d opt-outs in the run, and found %,d when it was last used. The keys or values of %s may be broken.",
                            Names.quote(rule), matches, before, feed)));
        }
        findings.feeds.add(new Findings.Feed(ref, matches, !halved));
    }

    /** @param inSource the key formats (such as lengths) in the run's whole source, which also has the customers outside the run's segment */
    void checkForms(KeyForms forms, KeyForms inRun, Supplier<KeyForms> inSource) {
        forms.foreignTo(inRun)
                .flatMap(unused -> forms.foreignTo(KeyForms.union(List.of(inRun, inSource.get()))))
                .ifPresent(key -> block(Message.of("has keys in a form that no customer's key has, such as ")
                        .thenValue(key)
                        .then(", where the customers have keys such as ")
                        .thenValue(inRun.example().orElseThrow())
                        .then(". Those opt-outs can match nobody. Format the keys as the"
                                + " customers' source does, or remove the rows that belong"
                                + " to no customer.")));
    }

    /** Blocks an exclusion whose SQL reads erased rows with another kind of key. For example, SQL cannot map an erased household's hash to its customers. */
    void checkInputs(FeedReader.Feed read) {
        read.unmatchableInputs()
                .forEach(input -> block(Message.of("is made by SQL from source " + input
                        + ". An erasure has removed rows from that source,"
                        + " and SQL cannot tell which customers those rows excluded. Exclude a segment of source "
                        + input + " with match_on instead.")));
    }

    /** Reports the past contacts whose dates cannot be read. */
    void checkDates(long undated, long contacts) {
        String count = formatted(
                "has %,d of %,d rows whose date cannot be read. Each counts as a contact on the send date",
                undated, contacts);
        if (FeedPolicy.hasTooManyUndated(undated, contacts)) {
            block(Message.of(count + ". Correct the dates, or ", Remedy.sourceSetting("date_format")));
        } else if (undated > 0) {
            findings.warn("Source " + feed.name() + " " + count + ".");
        }
    }

    private boolean note(long size, List<Message> signs) {
        signs.forEach(this::block);
        findings.feeds.add(new Findings.Feed(feed, size, signs.isEmpty()));
        return signs.isEmpty();
    }

    private void block(Message sign) {
        boolean isRule = use == FeedPolicy.Use.CONSENT || use == FeedPolicy.Use.EXCLUSION;
        findings.block(
                rule,
                Message.of((isRule ? "The rule " + Names.quote(rule) : "The list") + " reads " + feed + ", which ")
                        .then(sign));
    }

    private Optional<Message> shrinkage(long size) {
        return FeedPolicy.shrinkage(use, size, sizes.of(feed))
                .map(loss -> orAccept(formatted(
                        "has %,d %s, and had %,d %s. Its data may be incomplete.",
                        size,
                        feed.kind().equals("segment") && use != FeedPolicy.Use.HOLDOUT ? "keys" : "rows",
                        loss.before(),
                        loss.when())));
    }

    private Message orAccept(String sign) {
        return Message.of(
                sign
                        + " Check how the data was loaded, and try again. If the change is real,"
                        + " as after an erasure, an admin accepts it as the new baseline with: ",
                Remedy.accept(feed.kind(), feed.name()));
    }
}
