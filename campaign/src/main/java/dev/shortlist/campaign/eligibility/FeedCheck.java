package dev.shortlist.campaign.eligibility;

import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.campaign.candidates.KeyedValues;
import dev.shortlist.catalog.Ref;
import dev.shortlist.json.Json;
import dev.shortlist.run.store.Run;
import dev.shortlist.segment.SegmentDefinition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The signs that a feed which leaves people out is broken, as in the middle of a reload.
 *
 * @param rule the name by which a user allows it all the same
 * @param feed its segment, or its source of past contacts
 */
record FeedCheck(String rule, Ref feed, boolean consent, boolean mayBeEmpty) {
    /** A consent feed is suspect if it loses more than one key in so many, and also more than so many keys. */
    private static final int CONSENT_LOSS_DIVISOR = 20;

    private static final int CONSENT_LOSS_KEYS = 10;

    /**
     * Returns whether the feed looks sound.
     *
     * @param matches how many customers of the run it has
     */
    boolean apply(KeyedValues records, long size, long matches, FeedSizes sizes, Findings findings) {
        List<Message> signs = new ArrayList<>();
        if (records.keyless() > 0) {
            signs.add(Message.of(String.format(
                    Locale.ROOT,
                    "has %,d row(s) whose key is blank or cannot be read, so they can leave nobody out.",
                    records.keyless())));
        }
        FeedSizes.Baseline before = sizes.of(feed);
        long lost = before.largest() - size;
        if (size == 0 && !mayBeEmpty) {
            signs.add(Message.of("is empty. Check how it was loaded, and try again."));
        } else if (consent && lost > CONSENT_LOSS_KEYS && CONSENT_LOSS_DIVISOR * lost > before.largest()) {
            signs.add(shrunk(size, before.largest(), "at its largest"));
        } else if (before.last() > 0 && 2 * size <= before.last()) {
            signs.add(shrunk(size, before.last(), "when it was last used"));
        } else if (!mayBeEmpty && matches == 0) {
            signs.add(Message.of("matches nobody in the run. Check that its key is the one that the run has."));
        }
        signs.forEach(sign -> findings.block(
                rule,
                Message.of("The rule " + Names.quote(rule) + " reads " + feed + ", which ")
                        .then(sign)));
        findings.feeds.add(new Findings.Feed(feed, size, signs.isEmpty()));
        return signs.isEmpty();
    }

    /** Catches faults that leave a feed's size unchanged: reformatted keys, or reset opt-out flags. */
    void applyToMatches(long matches, Run run, @Nullable String where, FeedSizes sizes, Findings findings) {
        SegmentDefinition scored = run.spec().segment();
        Ref ref = FeedSizes.matchesOf(feed, Json.digest(Arrays.asList(scored.source(), scored.where(), where)));
        long before = sizes.of(ref).last();
        boolean halved = 2 * matches <= before && before - matches > CONSENT_LOSS_KEYS;
        if (halved) {
            findings.block(
                    rule,
                    orAccept(String.format(
                            Locale.ROOT,
                            "The rule %s finds %,d opt-outs in the run, and found %,d when it was last used. The keys or values of %s may be broken. ",
                            Names.quote(rule),
                            matches,
                            before,
                            feed)));
        }
        findings.feeds.add(new Findings.Feed(ref, matches, !halved));
    }

    private Message shrunk(long size, long before, String when) {
        return orAccept(String.format(
                Locale.ROOT,
                "has %,d %s, and had %,d %s. Its feed may be broken.",
                size,
                feed.kind().equals("segment") ? "keys" : "rows",
                before,
                when));
    }

    private Message orAccept(String sign) {
        return Message.of(
                        sign
                                + " Check how it was loaded, and try again. If it has really changed, an admin accepts it as the new normal with: ")
                .then(Remedy.accept(feed.kind(), feed.name()))
                .then(".");
    }
}
