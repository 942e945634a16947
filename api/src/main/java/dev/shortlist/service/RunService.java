package dev.shortlist.service;

import static java.util.Objects.requireNonNull;

import dev.shortlist.Message;
import dev.shortlist.Problems;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.RunChoice;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.job.JobQueue;
import dev.shortlist.job.Lane;
import dev.shortlist.run.RunRequest;
import dev.shortlist.run.retention.Pruner;
import dev.shortlist.run.store.Progress;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunFailure;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.run.store.Runs;
import dev.shortlist.run.store.SourceState;
import dev.shortlist.text.Ages;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts, resumes, shows, cancels and removes runs. */
public record RunService(ScoringEngine engine, Runs runs, JobQueue jobs, CustomerAccess access, AuditLog audit)
        implements Kind<RunView> {
    private static final int SLOWEST = 5;
    private static final int RECENT = 200;

    /** How long previews reuse the rows of a source that cannot tell whether it has changed, such as a database. */
    private static final Duration ASSUMED_UNCHANGED = Duration.ofMinutes(10);

    @Override
    public String name() {
        return "run";
    }

    /** Queues runs that share one pass over the data. Throws first for any error that can be found without reading a row. */
    public List<Run> queue(Caller caller, List<RunRequest> requests) {
        List<RunSpec> specs = resolve(requests).stream()
                .map(spec -> asAllowed(caller, spec, RunSpec.Options.DEFAULT))
                .toList();
        return queueResolved(caller, specs);
    }

    private List<Run> queueResolved(Caller caller, List<RunSpec> specs) {
        runs.requireRoom();
        engine.runner().check(specs);
        return engine.catalog().write(handle -> {
            List<Run> queued =
                    specs.stream().map(spec -> runs.queue(spec, caller.name())).toList();
            return withJob(caller, recordedAll(caller, "started", queued));
        });
    }

    /** Queues the runs that a campaign needs, for one pass. */
    public List<Run> queueFor(Caller caller, Campaign campaign) {
        return queueResolved(caller, specsOf(campaign, RunSpec.Options.DEFAULT));
    }

    /** Scores the campaign's models, or only reads its segment if it has none. Throws unless every run is published. */
    void scoreFor(Caller caller, Campaign campaign, RunSpec.Options options, Consumer<Progress> listener) {
        run(caller, specsOf(campaign, options), listener).forEach(run -> requirePublished(run, "nothing was released"));
    }

    /** Stores the rows of the campaign's segment as a run with no model, for a preview to select from. Does nothing if {@code last}, the newest such run, can be reused; see {@link #isCurrent}. */
    void readForPreview(Caller caller, Campaign campaign, Optional<Run> last) {
        if (last.filter(run -> isCurrent(run, campaign)).isEmpty()) {
            Run run = run(caller, specsOf(campaign, RunSpec.Options.DEFAULT), progress -> {})
                    .get(0);
            requirePublished(
                    run,
                    "there is no preview. Correct the data, or resume that run, which takes any option that is named here");
        }
    }

    /** Returns whether a preview may reuse a run: the run is today's, is younger than {@code max_age}, no later read failed, and its source is known or assumed to be unchanged. */
    private boolean isCurrent(Run run, Campaign campaign) {
        Duration age = Duration.between(run.asOf(), engine.catalog().now());
        SourceState source = requireNonNull(run.published().source());
        return run.today().equals(engine.catalog().today())
                && runs.failureAfter(run).isEmpty()
                && age.compareTo(Ages.parse(campaign.maxAge())) < 0
                && (source.version() == null ? age.compareTo(ASSUMED_UNCHANGED) < 0 : engine.isUnchangedSince(run));
    }

    /** Returns one run spec for each distinct model version. Offers that name the same version, by number or by alias, share a run. */
    private List<RunSpec> specsOf(Campaign campaign, RunSpec.Options options) {
        String segment = segmentOf(campaign);
        if (!campaign.hasModel()) {
            return resolve(List.of(RunRequest.of(segment, null, options)));
        }
        List<RunRequest> requests = campaign.models().stream()
                .map(model -> RunRequest.of(segment, model, options))
                .toList();
        return resolve(requests).stream().distinct().toList();
    }

    static String segmentOf(Campaign campaign) {
        if (campaign.runChoice() instanceof RunChoice.OfSegment latest) {
            return latest.segment();
        }
        throw ShortlistException.invalid(
                "The campaign names one run, so there is nothing to score. Give it a segment and a model, or release it without scoring.");
    }

    private static void requirePublished(Run run, String consequence) {
        RunFailure failure = run.failure();
        if (run.status() == Run.Status.FAILED && failure != null) {
            Message why = Message.of("Run " + run.id() + " failed, so " + consequence + ". ")
                    .then(failure.inParts());
            throw failure.badInput() ? ShortlistException.conflict(why) : ShortlistException.failed(why, null);
        } else if (run.status() != Run.Status.SUCCEEDED) {
            String why = "Run " + run.id() + " was " + run.status() + ", so " + consequence + ". Ask again.";
            throw run.status() == Run.Status.CANCELLED
                    ? ShortlistException.conflict(why)
                    : ShortlistException.busy(why);
        }
    }

    /** Resolves the segment and model names in the requests, and reports the errors of all the requests at once. */
    public List<RunSpec> resolve(List<RunRequest> requests) {
        Problems problems = new Problems();
        List<RunSpec> specs = requests.stream()
                .map(request -> problems.attempt(() -> engine.resolve(request)))
                .toList();
        problems.throwIfAny();
        return specs;
    }

    /** Executes runs in this process, in one pass over the data. */
    public List<Run> run(Caller caller, List<RunSpec> specs, Consumer<Progress> listener) {
        return recordedAll(caller, "ran", engine.runner().run(specs, listener));
    }

    /** Resumes runs in this process, in one pass over the data. */
    public List<Run> resume(
            Caller caller, List<Long> ids, UnaryOperator<RunSpec.Options> options, Consumer<Progress> listener) {
        ids.forEach(id -> requireParts(runs.get(id)));
        return recordedAll(caller, "resumed", engine.runner().resume(ids, options, listener));
    }

    public Run requeue(Caller caller, String id, UnaryOperator<RunSpec.Options> options) {
        Run run = runs.get(id);
        requireParts(run);
        UnaryOperator<RunSpec> change = before -> {
            RunSpec spec = before.withOptions(options.apply(before.options()));
            if (spec.options().isLooserThan(before.options())) {
                caller.may().controlRun(run.author()).require();
            }
            return asAllowed(caller, spec, before.options());
        };
        return recorded(
                caller,
                "resumed",
                () -> withJob(caller, List.of(runs.requeue(run.id(), change))).get(0));
    }

    private void requireParts(Run run) {
        List<Ref> removed = RecoveryOptions.removedParts(engine, run.spec());
        if (!removed.isEmpty()) {
            throw ShortlistException.conflict("Run " + run.id() + " cannot be resumed, because " + removed.get(0)
                    + " has been removed. Start another run.");
        }
    }

    /** Makes the run a trial, which no campaign picks up, if somebody who may not release has loosened its checks. */
    private static RunSpec asAllowed(Caller caller, RunSpec spec, RunSpec.Options before) {
        return spec.options().isLooserThan(before) && !caller.may().release().isGranted() ? spec.withTrial(true) : spec;
    }

    public Run cancel(Caller caller, String id) {
        caller.may().controlRun(runs.get(id).author()).require();
        return recorded(caller, "cancelled", () -> runs.cancel(runs.get(id).id()));
    }

    @Override
    public List<RunView> list(Caller caller, Page page) {
        return runs.list(page.limit(), page.offset()).stream()
                .map(run -> RunView.of(run, access.clearance(caller, run), caller.frontend(), null))
                .toList();
    }

    @Override
    public RunView show(Caller caller, String id) {
        return describe(caller, runs.get(id));
    }

    public RunView describe(Caller caller, Run run) {
        return RunView.of(run, access.clearance(caller, run), caller.frontend(), runs.slowestPieces(run.id(), SLOWEST));
    }

    public RecoveryOptions recovery(String id) {
        return RecoveryOptions.of(engine, runs.get(id));
    }

    /** Returns the kinds of the run's parts that have been removed, among "source", "segment" and "model". */
    public List<String> removedParts(String id) {
        return RecoveryOptions.removedParts(engine, runs.get(id).spec()).stream()
                .map(Ref::kind)
                .toList();
    }

    /** Returns the recent failed or interrupted runs that have no later run of the same segment and model. Trials are ignored, as are runs of what has been removed. */
    public List<RunView> unresolved(Caller caller) {
        Set<List<@Nullable String>> tried = new HashSet<>();
        return list(caller, new Page(0, RECENT)).stream()
                .filter(run -> !run.trial() && tried.add(Arrays.asList(run.segment(), run.model())))
                .filter(run -> run.status() == Run.Status.FAILED || run.status() == Run.Status.INTERRUPTED)
                .filter(run -> removedParts(Long.toString(run.run())).isEmpty())
                .toList();
    }

    /** The other recent published runs of a run's segment. */
    public List<RunView> comparable(Caller caller, RunView run) {
        return list(caller, new Page(0, RECENT)).stream()
                .filter(other -> other.status() == Run.Status.SUCCEEDED
                        && other.run() != run.run()
                        && other.model() != null
                        && Objects.equals(other.segment(), run.segment()))
                .toList();
    }

    /** Whether the caller may look up the run's customers and download its rejects. */
    public boolean showsCustomers(Caller caller, String id) {
        return access.to(caller, runs.get(id)).isGranted();
    }

    @Override
    public void remove(Caller caller, String id) {
        caller.may().removeResults().require();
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

    private List<Run> withJob(Caller caller, List<Run> queued) {
        jobs.add(Lane.RUNS, caller, new Work.Score(queued.stream().map(Run::id).toList()));
        return queued;
    }

    private List<Run> recordedAll(Caller caller, String action, List<Run> all) {
        return all.stream().map(run -> recorded(caller, action, () -> run)).toList();
    }

    private Run recorded(Caller caller, String action, Supplier<Run> change) {
        return engine.catalog().write(handle -> {
            Run run = change.get();
            RunSpec spec = run.spec();
            audit.record(caller, action, Ref.run(run.id()), spec.rowsTitle() + " with " + spec.modelTitle());
            return run;
        });
    }
}
