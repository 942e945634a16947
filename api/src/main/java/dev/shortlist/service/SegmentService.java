package dev.shortlist.service;

import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Protection;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.eligibility.FeedSizes;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.segment.SegmentDefinition;
import java.util.Optional;

/** Segments. */
public final class SegmentService extends DefinedKind<SegmentDefinition> {
    private final ProtectedFeeds feeds;
    private final CustomerAccess access;

    SegmentService(ScoringEngine engine, ProtectedFeeds feeds, AuditLog audit) {
        super(engine, engine.segments(), audit);
        this.feeds = feeds;
        access = new CustomerAccess(engine);
    }

    @Override
    Optional<Protection> protectionOf(String name) {
        return feeds.of(Ref.segment(name));
    }

    @Override
    boolean isOpenToModeler(Caller modeler, String name) {
        return definitions
                .find(name)
                .map(entry -> entry.definedBy().equals(Role.MODELER.toString())
                        && access.isOwn(modeler, entry.definition().source()))
                .orElseGet(() -> engine.sources().definitions().names().stream()
                        .anyMatch(source -> access.isOwn(modeler, source)));
    }

    @Override
    Definitions.Change store(Caller caller, String name, SegmentDefinition segment, Precondition precondition) {
        caller.may().querySource(access.isOwn(caller, segment.source())).require();
        return engine.catalog().write(handle -> {
            SegmentDefinition old = definitions.findDefinition(name).orElse(null);
            if (old != null && !old.source().equals(segment.source())) {
                caller.may().moveSegment(name, feeds.hasConsentFilter(name)).require();
            }
            return super.store(caller, name, segment, precondition);
        });
    }

    @Override
    public void remove(Caller caller, String name) {
        super.remove(caller, name);
        new FeedSizes(engine).forget(Ref.segment(name));
    }

    @Override
    public String name() {
        return "segment";
    }
}
