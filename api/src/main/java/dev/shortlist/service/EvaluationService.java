package dev.shortlist.service;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.Names;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.measure.EvaluationRequest;
import dev.shortlist.campaign.measure.Evaluator;
import dev.shortlist.campaign.measure.Measurements;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Fields;
import dev.shortlist.segment.Filter;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Runs, compared with known outcomes. */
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
        boolean ownOutcomes = access.isOwn(caller, request.path("outcomes").asText());
        boolean own = ownOutcomes
                && Stream.of(id, request.path("against").asText(id))
                        .allMatch(run -> access.isOwn(
                                caller, engine.runs().get(run).spec().source().definition()));
        if (ownOutcomes && !own) {
            caller.require(
                    Role.ANALYST,
                    "compare a run of other data with a file of their own, which could single out a customer");
        }
        if (request.hasNonNull("value") && !own) {
            caller.require(Role.ANALYST, "add up a column of the outcomes; give a response_value instead");
        }
        EvaluationRequest asked = Fields.read(
                request,
                "The evaluation",
                fields -> EvaluationRequest.read(
                        fields, engine.sources().definitions().names()));
        String key = engine.sources().definitions().get(asked.outcomes()).key();
        if (!own
                && key != null
                && Stream.of(asked.response(), asked.treated())
                        .filter(Objects::nonNull)
                        .anyMatch(filter -> !Names.matches(
                                        key, Filter.parse(filter).columnNames())
                                .isEmpty())) {
            caller.require(Role.ANALYST, "pick responders by their key");
        }
        return () -> {
            ObjectNode json = new Evaluator(engine).evaluate(engine.runs().get(id), asked);
            return own ? json.put(OWNER, caller.name()) : json;
        };
    }
}
