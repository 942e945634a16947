package dev.shortlist.service;

import static java.util.Objects.requireNonNull;

import dev.shortlist.Names;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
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

/** Runs, compared with known outcomes. */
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
        boolean own = ownOutcomes
                && Stream.of(id, Objects.toString(request.against(), id))
                        .allMatch(run -> access.isOwn(
                                caller, engine.runs().get(run).spec().source().definition()));
        if (ownOutcomes && !own) {
            caller.require(
                    Role.ANALYST,
                    "compare a run of other data with a file of their own, which could single out a customer");
        }
        if (request.value() != null && !own) {
            caller.require(Role.ANALYST, "add up a column of the outcomes; give a response_value instead");
        }

        String key = engine.sources().definitions().get(request.outcomes()).key();
        if (!own
                && key != null
                && Stream.of(request.response(), request.treated())
                        .filter(Objects::nonNull)
                        .anyMatch(filter -> !Names.matches(
                                        key, Filter.parse(filter).columnNames())
                                .isEmpty())) {
            caller.require(Role.ANALYST, "pick responders by their key");
        }
        return () -> new Evaluator(engine).evaluate(engine.runs().get(id), request, own ? caller.name() : null);
    }
}
