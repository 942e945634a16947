package dev.shortlist.service;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.eligibility.FeedSizes;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Fields;
import dev.shortlist.segment.Filter;
import dev.shortlist.segment.SegmentDefinition;
import dev.shortlist.source.Table;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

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
    void requireRight(Caller caller, String name) {
        super.requireRight(caller, name);
        feeds.requireRightToSegment(caller, name);
    }

    @Override
    boolean isOpenToModeler(Caller modeler, String name) {
        return definitions
                .find(name)
                .map(entry -> entry.definedBy().equals(Role.MODELER.toString())
                        && access.isOwn(modeler, entry.definition().source()))
                .orElse(true);
    }

    @Override
    void requireRightToContent(Caller caller, JsonNode document) {
        if (!access.isOwn(caller, document.path("source").asText())) {
            caller.require(Role.ANALYST, "define a segment, other than of a file of their own");
        }
    }

    @Override
    Definitions.Change store(Caller caller, String name, SegmentDefinition segment, Precondition precondition) {
        return engine.workspace().catalog().write(handle -> {
            if (definitions
                    .find(name)
                    .filter(old -> !old.definition().source().equals(segment.source()))
                    .isPresent()) {
                feeds.requireRightToMove(caller, name);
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

    @Override
    public List<String> columns() {
        return List.of("name", "source", "where");
    }

    /** With Spark warm, the columns are checked at once. A source that is not there yet is no fault of the segment. */
    @Override
    SegmentDefinition read(Fields fields) {
        SegmentDefinition segment =
                SegmentDefinition.read(fields, engine.sources().definitions().names());
        Table table;
        try {
            table = engine.sources().open(engine.sources().resolve(segment.source()));
        } catch (ShortlistException e) {
            return segment;
        }
        try (table) {
            fields.attempt("where", () -> Filter.bind(segment.where(), table, LocalDate.now(ZoneOffset.UTC)));
            Set<String> outputs = engine.models().names().stream()
                    .flatMap(model -> engine.models()
                            .resolve(model)
                            .description()
                            .path("can_keep")
                            .valueStream())
                    .map(JsonNode::asText)
                    .collect(Collectors.toSet());
            segment.keptColumns().stream()
                    .filter(name -> Names.matches(name, outputs).isEmpty())
                    .forEach(column -> fields.attempt("keep", () -> table.column(column)));
            segment.map().values().forEach(column -> fields.attempt("map", () -> table.column(column)));
        }
        return segment;
    }
}
