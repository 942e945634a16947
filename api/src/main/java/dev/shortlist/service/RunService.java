package dev.shortlist.service;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.Message;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Fields;
import dev.shortlist.json.Json;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.run.RunRequest;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.retention.Pruner;
import dev.shortlist.run.store.Progress;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.run.store.Runs;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Runs: asking for them, watching them and ending them. */
public final class RunService implements Kind {
    private static final int SLOWEST = 5;

    private final ScoringEngine engine;
    private final Runs runs;
    private final CustomerAccess access;
    private final AuditLog audit;

    RunService(ScoringEngine engine, AuditLog audit) {
        this.engine = engine;
        this.runs = engine.runs();
        access = new CustomerAccess(engine);
        this.audit = audit;
    }

    @Override
    public String name() {
        return "run";
    }

    @Override
    public List<String> columns() {
        return List.of("run", "status", "segment", "model", "model_version", "rows/scored", "rows/rejected", "as_of");
    }

    /** Queues a run, unless it has a mistake that shows without reading a row. */
    public Run queue(Caller caller, JsonNode request) {
        RunSpec spec = engine.resolve(Fields.read(request, "The run", fields -> {
            String segment = fields.required("segment");
            String model = fields.required("model");
            fields.attempt(() -> segment.isEmpty() ? segment : engine.segments().get(segment));
            fields.attempt(() -> model.isEmpty() ? model : engine.models().resolve(model));
            return new RunRequest(
                    segment,
                    null,
                    null,
                    List.of(),
                    Map.of(),
                    model,
                    null,
                    RankOverrides.read(fields),
                    RunSpec.Options.read(fields));
        }));
        runs.requireRoom();
        engine.runner().check(spec);
        return recorded(caller, "started", () -> runs.queue(spec));
    }

    /** Makes a run in this process. */
    public Run run(Caller caller, RunSpec spec, Consumer<Progress> listener) {
        Run run = engine.runner().run(spec, listener);
        return recorded(caller, "ran", () -> run);
    }

    /** Finishes a run in this process. */
    public Run resume(Caller caller, long id, UnaryOperator<RunSpec.Options> options, Consumer<Progress> listener) {
        Run run = engine.runner().resume(id, options, listener);
        return recorded(caller, "resumed", () -> run);
    }

    public Run requeue(Caller caller, String id, JsonNode request) {
        UnaryOperator<RunSpec.Options> options = Fields.read(request, "The request", fields -> {
            Portion rejects = fields.parsed("max_rejects", Portion::parse);
            boolean shrink = fields.isSet("allow_shrink");
            return before -> before.loosened(rejects, shrink);
        });
        return recorded(caller, "resumed", () -> runs.requeue(runs.get(id).id(), options));
    }

    public Run cancel(Caller caller, String id) {
        return recorded(caller, "cancelled", () -> runs.cancel(runs.get(id).id()));
    }

    @Override
    public List<ObjectNode> list(Caller caller, Page page) {
        return runs.list(page.limit(), page.offset()).stream()
                .map(run -> toJson(caller, run))
                .toList();
    }

    @Override
    public ObjectNode show(Caller caller, String id) {
        return describe(caller, runs.get(id));
    }

    public ObjectNode describe(Caller caller, Run run) {
        ObjectNode json = toJson(caller, run).set("slowest_pieces", Json.tree(runs.slowestPieces(run.id(), SLOWEST)));
        if (!access.allows(caller, run)) {
            // A piece is named by its keys, or by the values of its partition.
            json.path("slowest_pieces").forEach(piece -> ((ObjectNode) piece).put("piece", Message.WITHHELD));
        }
        return json;
    }

    /** Whether the caller may look up the run's customers and download its rejects. */
    public boolean showsCustomers(Caller caller, String id) {
        return access.allows(caller, runs.get(id));
    }

    @Override
    public void remove(Caller caller, String id) {
        caller.require(Role.ANALYST, "remove runs");
        recorded(caller, "removed", () -> {
            Run run = runs.get(id);
            runs.remove(run.id());
            return run;
        });
    }

    public Pruner.Pruned prune(Caller caller, Duration age, Pruner.Mode mode) {
        Pruner.Pruned pruned = engine.pruner().prune(age, mode);
        if (mode == Pruner.Mode.PRUNE) {
            Stream.concat(pruned.removed().stream(), pruned.emptied().stream())
                    .forEach(id -> audit.record(caller, "pruned", Ref.run(id), ""));
        }
        return pruned;
    }

    private ObjectNode toJson(Caller caller, Run run) {
        ObjectNode json = run.toJson();
        Optional.ofNullable(run.failure())
                .ifPresent(failure -> json.put("error", failure.shownWith(access.clearance(caller, run))));
        if (!access.allows(caller, run)) {
            json.path("rejects").forEach(reason -> ((ObjectNode) reason).putArray("examples"));
        }
        return json;
    }

    private Run recorded(Caller caller, String action, Supplier<Run> change) {
        return engine.workspace().catalog().write(handle -> {
            Run run = change.get();
            audit.record(
                    caller,
                    action,
                    Ref.run(run.id()),
                    run.spec().rowsTitle() + " with " + run.spec().modelTitle());
            return run;
        });
    }
}
