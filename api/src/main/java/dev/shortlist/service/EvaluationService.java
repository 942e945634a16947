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
import dev.shortlist.segment.Filter;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Evaluates runs against known outcomes. */
public final class EvaluationService extends MeasurementService<EvaluationRequest, Evaluation> {
    EvaluationService(ScoringEngine engine, AuditLog audit) {
        super(engine, Measurements.evaluations(engine.catalog()), audit);
    }

    @Override
    long subject(String id) {
        return engine.runs().get(id).id();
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
                .allMatch(run -> access.isOwn(
                        caller, engine.runs().get(run).spec().source().definition()));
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
