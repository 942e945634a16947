package dev.shortlist.service;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.measure.EvaluationRequest;
import dev.shortlist.campaign.measure.Evaluator;
import dev.shortlist.campaign.measure.Measurements;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Fields;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Runs, held against known outcomes. */
public final class EvaluationService extends MeasurementService {
    EvaluationService(ScoringEngine engine, AuditLog audit) {
        super(engine, Measurements.evaluations(engine.workspace().catalog()), audit);
    }

    @Override
    public List<String> columns() {
        return List.of("evaluation", "run", "model", "outcomes/source", "response", "responders", "created_at");
    }

    @Override
    long subject(String id) {
        return engine.runs().get(id).id();
    }

    @Override
    Supplier<ObjectNode> plan(Caller caller, String id, JsonNode request) {
        CustomerAccess access = new CustomerAccess(engine);
        boolean own = access.isOwn(caller, request.path("outcomes").asText())
                && Stream.of(id, request.path("against").asText(id))
                        .allMatch(run -> access.isOwn(
                                caller, engine.runs().get(run).spec().source().definition()));
        if (request.hasNonNull("value") && !own) {
            caller.require(Role.ANALYST, "add up a column of the outcomes; give a response_value instead");
        }
        EvaluationRequest asked = Fields.read(
                request,
                "The evaluation",
                fields -> EvaluationRequest.read(
                        fields, engine.sources().definitions().names()));
        return () -> {
            ObjectNode json = new Evaluator(engine).evaluate(engine.runs().get(id), asked);
            return own ? json.put(OWNER, caller.name()) : json;
        };
    }
}
