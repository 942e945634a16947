package dev.shortlist.campaign.eligibility;

import static java.util.Objects.requireNonNull;

import dev.shortlist.campaign.candidates.KeyMatch;
import dev.shortlist.campaign.feed.FeedPolicy.Baseline;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.join.RddCache;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.source.Source;
import java.util.Map;

/** Stores the last accepted size (baseline) of each source or segment that lists depend on, to check its next size. Overriding a check with {@code allow} never lowers it. */
public record FeedSizes(ScoringEngine engine) {

    /** The catalog key for how many customers an opt-out source or segment last matched. {@code runs} is a digest of the scored source and the filters. */
    static Ref matchesOf(Ref feed, String runs) {
        return new Ref("matches", "of " + feed + " in " + runs);
    }

    /** Returns the last accepted and the largest size of a source or segment. If none is stored, they are rebuilt from the segment sizes in releases of version 0.1.0. */
    public Baseline of(Ref feed) {
        return engine.catalog()
                .first(
                        Baseline.class,
                        "select last_size as last, largest_size as largest from feed_sizes where feed = ?",
                        feed.toString())
                .orElseGet(() -> {
                    Baseline rebuilt = Baseline.NONE;
                    for (long size : new Releases(engine.workspace()).sizesInFirstVersion(feed)) {
                        rebuilt = rebuilt.after(size, true);
                    }
                    return rebuilt;
                });
    }

    /** Records the sizes of the sources and segments that a release or an export read. Call this in the transaction that commits the release or export. */
    public void record(Findings findings) {
        findings.feeds.forEach(feed -> set(feed.ref(), of(feed.ref()).after(feed.size(), feed.sound())));
    }

    /** Reads a segment or a source as a rule would, and returns its current size. For a segment, the result also has the size of its source. */
    public Map<Ref, Long> measure(Ref feed) {
        try (RddCache cache = new RddCache()) {
            return measure(feed, new FeedReader(engine, cache::keep));
        }
    }

    private Map<Ref, Long> measure(Ref feed, FeedReader reader) {
        if (feed.kind().equals("source")) {
            Source source = engine.sources().resolve(feed.name());
            FeedReader.Feed rows =
                    reader.read(source, FeedReader.Scope.ALL_ROWS, table -> reader.judgedBy(null, table));
            return Map.of(feed, rows.records().count());
        }
        FeedReader.Feed members = reader.members(feed.name(), null);
        Ref source = Ref.source(engine.segments().get(feed.name()).source());
        return Map.of(feed, KeyMatch.countKeys(members.records()), source, requireNonNull(members.sourceRows()));
    }

    /** Accepts this size as normal for a source or segment, and forgets its largest size and how many customers it matched. */
    public void accept(Ref feed, long size) {
        set(feed, new Baseline(size, size));
        String prefix = matchesOf(feed, "").toString();
        engine.catalog().execute("delete from feed_sizes where substr(feed, 1, ?) = ?", prefix.length(), prefix);
    }

    /** Lowers the expected size of an uploaded source, or its segment, by the rows that an erasure removed, so that the loss does not look like a broken load. */
    public void lower(Ref feed, long rows) {
        engine.catalog().change(handle -> {
            Baseline before = of(feed);
            set(feed, new Baseline(Math.max(0, before.last() - rows), Math.max(0, before.largest() - rows)));
        });
    }

    /** Forgets the expected size of a removed source or segment, so that a new one can reuse its name. */
    public void forget(Ref feed) {
        accept(feed, 0);
    }

    private void set(Ref feed, Baseline baseline) {
        engine.catalog()
                .execute(
                        "insert into feed_sizes (feed, last_size, largest_size) values (?, ?, ?)"
                                + " on conflict (feed) do update set last_size = excluded.last_size, largest_size = excluded.largest_size",
                        feed.toString(),
                        baseline.last(),
                        baseline.largest());
    }
}
