package dev.shortlist.campaign.eligibility;

import dev.shortlist.Message;
import dev.shortlist.Remedy;
import dev.shortlist.campaign.candidates.KeyJoin;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** How large each feed has been, which is what it is compared with. A feed that was only allowed never lowers that. */
public final class FeedSizes {
    private static final int FEW_ROWS = 10;

    /** The size of a feed when it last passed its checks, and the most that it has had. */
    public record Baseline(long last, long largest) {}

    private final ScoringEngine engine;
    private final Catalog catalog;

    public FeedSizes(ScoringEngine engine) {
        this.engine = engine;
        catalog = engine.catalog();
    }

    /** Under which it is kept how many customers a feed matched, in runs of one kind. */
    static Ref matchesOf(Ref feed, String runs) {
        return new Ref("matches", "of " + feed + " in " + runs);
    }

    /** Version 0.1.0 kept a segment's size only in the releases that read it. */
    Baseline of(Ref feed) {
        return catalog.read(handle -> handle.select(
                                "select last_size, largest_size from feed_sizes where feed = ?", feed.toString())
                        .map((row, context) -> new Baseline(row.getLong(1), row.getLong(2)))
                        .findOne())
                .orElseGet(() -> new Releases(engine.workspace())
                        .sizesInFirstVersion(feed).stream()
                                .map(size -> new Baseline(size, size))
                                .reduce(
                                        new Baseline(0, 0),
                                        (before, next) ->
                                                new Baseline(next.last, Math.max(before.largest, next.largest))));
    }

    /**
     * Blocks a list that is made from a source or a segment which has shrunk since it was last used, as in the middle
     * of a reload.
     *
     * @param percent how much of it may go; up to ten rows always may
     */
    public void checkLoss(Ref feed, long size, int percent, Findings findings) {
        long before = of(feed).last;
        boolean shrunk = before - size > FEW_ROWS && 100 * (before - size) > percent * before;
        if (shrunk) {
            findings.block(
                    feed.name(),
                    Message.of(String.format(
                                    Locale.ROOT,
                                    "The list reads %s, which has %,d rows, and had %,d when it was last used. If it is being loaded, wait for that. If it has really shrunk, an admin accepts that with: ",
                                    feed,
                                    size,
                                    before))
                            .then(Remedy.accept(feed.kind(), feed.name()))
                            .then("."));
        }
        findings.feeds.add(new Findings.Feed(feed, size, !shrunk));
    }

    /** Notes what a release or an export saw, in the transaction that commits it. */
    public void record(Findings findings) {
        for (Findings.Feed feed : findings.feeds) {
            Baseline before = of(feed.ref());
            set(
                    feed.ref(),
                    new Baseline(feed.sound() ? feed.size() : before.last, Math.max(feed.size(), before.largest)));
        }
    }

    /** Reads a segment as an exclusion would, and counts its keys. */
    public long sizeOfSegment(String segment) {
        return KeyJoin.countKeys(reader().members(segment, null).records());
    }

    /** Counts the rows that have a key, as past contacts are counted. */
    public long sizeOfSource(String source) {
        return reader().read(engine.sources().resolve(source), table -> reader().judgedBy(null, table))
                .records()
                .count();
    }

    /** Makes this the size that the feed is compared with, as if it had never been larger. Returns what that was before. */
    public Baseline accept(Ref feed, long size) {
        Baseline before = of(feed);
        set(feed, new Baseline(size, size));
        catalog.change(handle -> handle.execute(
                "delete from feed_sizes where substr(feed, 1, ?) = ?",
                matchesOf(feed, "").toString().length(),
                matchesOf(feed, "").toString()));
        return before;
    }

    /** An erasure takes rows from an uploaded feed, which is no sign that it is broken. */
    public void lower(Ref feed, long rows) {
        catalog.change(handle -> {
            Baseline before = of(feed);
            set(feed, new Baseline(Math.max(0, before.last - rows), Math.max(0, before.largest - rows)));
        });
    }

    /** For a feed that is removed, so that another can take its name. */
    public void forget(Ref feed) {
        accept(feed, 0);
    }

    private FeedReader reader() {
        return new FeedReader(engine, UnaryOperator.identity());
    }

    private void set(Ref feed, Baseline baseline) {
        catalog.change(handle -> handle.execute(
                "insert into feed_sizes (feed, last_size, largest_size) values (?, ?, ?)"
                        + " on conflict (feed) do update set last_size = excluded.last_size, largest_size = excluded.largest_size",
                feed.toString(),
                baseline.last,
                baseline.largest));
    }
}
