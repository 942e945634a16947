package dev.shortlist.service;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.Campaigns;
import dev.shortlist.campaign.Settings;
import dev.shortlist.campaign.selection.FeedSizes;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Json;
import dev.shortlist.text.Names;
import dev.shortlist.workspace.Ref;
import java.util.function.Supplier;

/** An admin's word that a feed which has shrunk is right. */
public final class FeedService {
    private final ScoringEngine engine;
    private final Campaigns campaigns;
    private final AuditLog audit;

    FeedService(ScoringEngine engine, Campaigns campaigns, AuditLog audit) {
        this.engine = engine;
        this.campaigns = campaigns;
        this.audit = audit;
    }

    /** Checks the right, and returns the work of reading the feed and holding later ones against its present size. */
    public Supplier<ObjectNode> accept(Caller caller, Ref feed) {
        caller.require(Role.ADMIN, "accept a feed's smaller size");
        FeedSizes sizes = new FeedSizes(engine);
        return () -> {
            long size = feed.kind().equals("segment")
                    ? sizes.sizeOfSegment(feed.name())
                    : sizes.sizeOfPastContacts(pastContacts(feed));
            return engine.workspace().catalog().write(handle -> {
                long largest = sizes.accept(feed, size).largest();
                audit.record(caller, "accepted", feed, "a size of " + size + ", after " + largest + " at its largest");
                return Json.object()
                        .put("kind", feed.kind())
                        .put("name", feed.name())
                        .put("size", size)
                        .put("largest_before", largest);
            });
        };
    }

    private Settings.PastContacts pastContacts(Ref feed) {
        return campaigns.settings().pastContacts().stream()
                .filter(past -> Ref.source(past.source()).equals(feed))
                .findFirst()
                .orElseThrow(() -> ShortlistException.notFound(Names.quote(feed.toString())
                        + " is no feed. Name a segment that an exclusion reads, or a source of past contacts."));
    }
}
