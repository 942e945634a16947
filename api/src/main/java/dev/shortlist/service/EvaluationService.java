package dev.shortlist.service;

import static java.util.Objects.requireNonNull;

import dev.shortlist.Names;
import dev.shortlist.access.AccessControl;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.measure.Evaluation;
import dev.shortlist.campaign.measure.EvaluationRequest;
import dev.shortlist.campaign.measure.Evaluator;
import dev.shortlist.campaign.measure.Measurements;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.run.store.Run;
import dev.shortlist.segment.Filter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Evaluates runs against known outcomes. */
public final class EvaluationService extends MeasurementService<EvaluationRequest, Evaluation> {
    /**
     * Some outcome sources with which a caller may evaluate a run, and the options that are allowed with each of them.
     *
     * @param sumsValues whether the caller may add up a column of the outcomes
     * @param against the other runs that the caller may compare the run with
     */
    public record Choices(List<String> outcomes, boolean sumsValues, List<RunView> against) {}

    EvaluationService(ScoringEngine engine, AuditLog audit) {
        super(engine, Measurements.evaluations(engine.catalog()), audit);
    }

    @Override
    long subject(String id) {
        return engine.runs().get(id).id();
    }

    /** Returns the evaluations of a run that the caller may ask for. A modeler's own files allow other options than the rest, and so form a second group. */
    public List<Choices> choices(Caller caller, long run, List<RunView> comparable) {
        CustomerAccess access = new CustomerAccess(engine);
        boolean ownRun = isOwnRun(caller, engine.runs().get(run));
        // Whose a file is matters only to a caller who may not evaluate with every option.
        boolean unrestricted = caller.may()
                .evaluate(new AccessControl.Evaluation(true, false, true, false))
                .isGranted();
        List<Choices> groups = new ArrayList<>();
        engine.sources().definitions().names().stream()
                .collect(Collectors.partitioningBy(source -> !unrestricted && access.isOwn(caller, source)))
                .forEach((own, sources) -> {
                    BiPredicate<Boolean, Boolean> may = (ownRuns, sums) -> caller.may()
                            .evaluate(new AccessControl.Evaluation(own, ownRuns, sums, false))
                            .isGranted();
                    if (!sources.isEmpty() && may.test(ownRun, false)) {
                        boolean sums = may.test(ownRun, true);
                        groups.add(new Choices(
                                sources,
                                sums,
                                comparable.stream()
                                        .filter(other -> may.test(
                                                ownRun
                                                        && isOwnRun(
                                                                caller,
                                                                engine.runs().get(other.run())),
                                                sums))
                                        .toList()));
                    }
                });
        return groups;
    }

    private boolean isOwnRun(Caller caller, Run run) {
        return new CustomerAccess(engine).isOwn(caller, run.spec().source().definition());
    }

    /** The newest evaluation of a run, if the caller may read its curve. */
    Optional<Measurements.Stored<Evaluation>> newestWithCurve(Caller caller, long run) {
        return newestOf(caller, run)
                .filter(newest -> !requireNonNull(
                                newest.found().figures().curves().curve())
                        .isEmpty());
    }

    @Override
    Supplier<Evaluation> plan(Caller caller, String id, EvaluationRequest request) {
        CustomerAccess access = new CustomerAccess(engine);
        boolean ownOutcomes = access.isOwn(caller, request.outcomes());
        boolean ownRuns = Stream.of(id, Objects.toString(request.against(), id))
                .allMatch(run -> isOwnRun(caller, engine.runs().get(run)));
        String key = engine.sources().definitions().get(request.outcomes()).key();
        boolean filtersByKey = key != null
                && Stream.of(request.response(), request.treated())
                        .filter(Objects::nonNull)
                        .map(filter -> Filter.parse(filter).columnNames())
                        .anyMatch(columns -> !Names.matches(key, columns).isEmpty());
        caller.may()
                .evaluate(new AccessControl.Evaluation(ownOutcomes, ownRuns, request.value() != null, filtersByKey))
                .require();
        String owner = ownOutcomes && ownRuns ? caller.actor().id() : null;
        return () -> new Evaluator(engine).evaluate(engine.runs().get(id), request, owner);
    }
}
