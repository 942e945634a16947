package dev.shortlist.service;

import static java.util.Objects.requireNonNull;

import dev.shortlist.ShortlistException;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.eligibility.FeedSizes;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Lets an admin accept the smaller size of a source or segment that lists depend on, such as opt-outs, as its new expected size. */
public record FeedService(ScoringEngine engine, AuditLog audit) {
    /** The newly accepted size of a source or segment, and its largest size before that. */
    public record Accepted(String kind, String name, long size, long largestBefore) {}

    /** Checks the caller's permission, and returns a task that measures a source or segment and stores the result as its expected size. */
    public Supplier<Accepted> accept(Caller caller, Ref feed) {
        caller.may().acceptFeed().require();
        if (!List.of("segment", "source").contains(feed.kind())) {
            throw ShortlistException.invalid(
                    "Only a segment's or a source's size can be accepted. Example: shortlist accept segment opted-out");
        }
        FeedSizes sizes = new FeedSizes(engine);
        return () -> {
            Map<Ref, Long> now = sizes.measure(feed);
            long size = requireNonNull(now.get(feed));
            return engine.catalog().write(handle -> {
                long largest = sizes.of(feed).largest();
                now.forEach(sizes::accept);
                audit.record(caller, "accepted", feed, "a size of " + size + ", after " + largest + " at its largest");
                return new Accepted(feed.kind(), feed.name(), size, largest);
            });
        };
    }
}
