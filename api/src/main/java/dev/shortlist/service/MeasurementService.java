package dev.shortlist.service;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.measure.Measurements;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A kind of measurement: made once in Spark, and read from the catalog after that. */
public abstract class MeasurementService implements Kind {
    /** The key that names whoever uploaded both the customers and the outcomes, if that is who measured. */
    static final String OWNER = "owner";

    private static final int SMALLEST_GROUP = 10;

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
                return shown(caller, added);
            });
        };
    }

    /** Those of one run or release, the newest first. */
    public List<ObjectNode> of(Caller caller, String id, Page page) {
        return brief(caller, stored.of(subject(id), page.limit(), page.offset()));
    }

    @Override
    public String name() {
        return stored.kind();
    }

    @Override
    public List<ObjectNode> list(Caller caller, Page page) {
        return brief(caller, stored.list(page.limit(), page.offset()));
    }

    @Override
    public ObjectNode show(Caller caller, String id) {
        ObjectNode json = stored.get(id);
        if (!isVisible(caller, json)) {
            caller.require(Role.ANALYST, "read the sums of a value column");
        }
        return shown(caller, json);
    }

    /** The newest of a run or release that the caller may read. */
    Optional<ObjectNode> newestOf(Caller caller, long subject) {
        return stored.of(subject, 1, 0).stream()
                .filter(json -> isVisible(caller, json))
                .map(json -> shown(caller, json))
                .findFirst();
    }

    private static boolean isVisible(Caller caller, ObjectNode json) {
        return seesAll(caller, json) || !json.hasNonNull("value_column");
    }

    private static boolean seesAll(Caller caller, ObjectNode json) {
        return caller.seesCustomerData() || json.path(OWNER).asText().equals(caller.name());
    }

    /** Only figures: no key, no single score, and nothing that could give away the scores of a few chosen responders. */
    private static ObjectNode shown(Caller caller, ObjectNode json) {
        if (!seesAll(caller, json)) {
            json.withObjectProperty("outcomes").putArray("unmatched_examples");
            json.findParents("score").forEach(point -> ((ObjectNode) point).remove("score"));
            Stream.of(json, json.path("against"))
                    .filter(run -> run.has("curve") && singlesOut(run))
                    .forEach(run -> {
                        ObjectNode figures = ((ObjectNode) run).without(List.of("best_depth", "auc", "ks"));
                        Stream.of("curve", "qini", "percentiles")
                                .filter(figures::has)
                                .forEach(figures::putArray);
                    });
        }
        return json;
    }

    private static boolean singlesOut(JsonNode run) {
        long responders = run.path("responders").asLong();
        return Math.min(responders, run.path("customers").asLong() - responders) < SMALLEST_GROUP;
    }

    @Override
    public void remove(Caller caller, String id) {
        caller.require(Role.ANALYST, "remove " + plural());
        engine.workspace().catalog().change(handle -> {
            stored.remove(id);
            audit.record(caller, "removed", new Ref(name(), id), "");
        });
    }

    private static List<ObjectNode> brief(Caller caller, List<ObjectNode> measurements) {
        return measurements.stream()
                .filter(json -> isVisible(caller, json))
                .map(json -> shown(caller, json).remove(BULK))
                .toList();
    }
}
