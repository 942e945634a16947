package dev.shortlist.service;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.measure.Measurements;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.workspace.Ref;
import java.util.List;
import java.util.function.Supplier;

/** A kind of measurement: made once in Spark, and read from the catalog after that. */
public abstract class MeasurementService implements Kind {
    /** What a list leaves out. */
    private static final List<String> BULK = List.of("percentiles", "curve", "qini", "against");

    final ScoringEngine engine;
    private final Measurements stored;
    private final AuditLog audit;

    MeasurementService(ScoringEngine engine, Measurements stored, AuditLog audit) {
        this.engine = engine;
        this.stored = stored;
        this.audit = audit;
    }

    /** The number of the run or release that a user named. */
    abstract long subject(String id);

    /** Checks the request, and returns the long work. */
    abstract Supplier<ObjectNode> plan(Caller caller, String id, JsonNode request);

    /** Checks the request, and returns the long work, which stores what it finds. */
    public Supplier<ObjectNode> order(Caller caller, String id, JsonNode request) {
        Supplier<ObjectNode> work = plan(caller, id, request);
        long subject = subject(id);
        return () -> {
            ObjectNode found = work.get();
            return engine.workspace().catalog().write(handle -> {
                ObjectNode added = stored.add(subject, found);
                audit.record(
                        caller, "created", new Ref(name(), added.path(name()).asText()), request.toString());
                return added;
            });
        };
    }

    /** Those of one run or release, the newest first. */
    public List<ObjectNode> of(String id, Page page) {
        return brief(stored.of(subject(id), page.limit(), page.offset()));
    }

    @Override
    public String name() {
        return stored.kind();
    }

    @Override
    public List<ObjectNode> list(Caller caller, Page page) {
        return brief(stored.list(page.limit(), page.offset()));
    }

    @Override
    public ObjectNode show(Caller caller, String id) {
        return stored.get(id);
    }

    @Override
    public void remove(Caller caller, String id) {
        caller.require(Role.ANALYST, "remove " + plural());
        engine.workspace().catalog().change(handle -> {
            stored.remove(id);
            audit.record(caller, "removed", new Ref(name(), id), "");
        });
    }

    private static List<ObjectNode> brief(List<ObjectNode> measurements) {
        return measurements.stream().map(json -> json.remove(BULK)).toList();
    }
}
