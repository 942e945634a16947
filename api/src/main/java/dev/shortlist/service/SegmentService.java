package dev.shortlist.service;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Fields;
import dev.shortlist.segment.Filter;
import dev.shortlist.segment.SegmentDefinition;
import dev.shortlist.source.Table;
import dev.shortlist.text.Names;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Segments. */
public final class SegmentService extends DefinedKind<SegmentDefinition> {
    private final Consent consent;

    SegmentService(ScoringEngine engine, Consent consent, AuditLog audit) {
        super(engine, engine.segments(), audit);
        this.consent = consent;
    }

    @Override
    void requireRight(Caller caller, String name) {
        super.requireRight(caller, name);
        consent.requireRightToSegment(caller, name);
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
            fields.attempt("where: ", () -> Filter.bind(segment.where(), table, LocalDate.now(ZoneOffset.UTC)));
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
                    .forEach(column -> fields.attempt("keep: ", () -> table.column(column)));
            segment.map().values().forEach(column -> fields.attempt("map: ", () -> table.column(column)));
        }
        return segment;
    }
}
