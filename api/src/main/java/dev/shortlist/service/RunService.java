package dev.shortlist.service;

import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.job.JobQueue;
import dev.shortlist.job.Lane;
import dev.shortlist.run.RunRequest;
import dev.shortlist.run.retention.Pruner;
import dev.shortlist.run.store.Progress;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.run.store.Runs;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Runs: asking for them, watching them and ending them. */
public final class RunService implements Kind<RunView> {
    private static final int SLOWEST = 5;

    private final ScoringEngine engine;
    private final Runs runs;
    private final JobQueue jobs;
    private final CustomerAccess access;
    private final AuditLog audit;

    RunService(ScoringEngine engine, JobQueue jobs, AuditLog audit) {
        this.engine = engine;
        this.runs = engine.runs();
        this.jobs = jobs;
        access = new CustomerAccess(engine);
        this.audit = audit;
    }

    @Override
    public String name() {
        return "run";
    }

    /** Queues a run, unless it has a mistake that shows without reading a row. */
    public Run queue(Caller caller, RunRequest request) {
        RunSpec spec = engine.resolve(request);
        runs.requireRoom();
        engine.runner().check(spec);
        return recorded(caller, "started", () -> withJob(caller, runs.queue(spec)));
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

    public Run requeue(Caller caller, String id, UnaryOperator<RunSpec.Options> options) {
        return recorded(
                caller,
                "resumed",
                () -> withJob(caller, runs.requeue(runs.get(id).id(), options)));
    }

    public Run cancel(Caller caller, String id) {
        return recorded(caller, "cancelled", () -> runs.cancel(runs.get(id).id()));
    }

    @Override
    public List<RunView> list(Caller caller, Page page) {
        return runs.list(page.limit(), page.offset()).stream()
                .map(run -> RunView.of(run, access.clearance(caller, run), caller.channel(), null))
                .toList();
    }

    @Override
    public RunView show(Caller caller, String id) {
        return describe(caller, runs.get(id));
    }

    public RunView describe(Caller caller, Run run) {
        return RunView.of(run, access.clearance(caller, run), caller.channel(), runs.slowestPieces(run.id(), SLOWEST));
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

    private Run withJob(Caller caller, Run queued) {
        jobs.add(Lane.RUNS, caller, new Work.Score(queued.id()));
        return queued;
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
