package dev.shortlist.service;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.measure.Measurements;
import dev.shortlist.campaign.measure.Reporter;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Fields;
import java.util.List;
import java.util.function.Supplier;

/** Releases, compared with what their customers did. */
public final class ReportService extends MeasurementService {
    private final Releases releases;

    ReportService(ScoringEngine engine, Releases releases, AuditLog audit) {
        super(engine, Measurements.reports(engine.workspace().catalog()), audit);
        this.releases = releases;
    }

    @Override
    public List<String> columns() {
        return List.of("report", "release", "campaign", "date", "days", "outcomes/source", "provisional", "created_at");
    }

    @Override
    long subject(String id) {
        return releases.get(id).id();
    }

    @Override
    Supplier<ObjectNode> plan(Caller caller, String id, JsonNode request) {
        caller.require(Role.ANALYST, "report on a release");
        Reporter.Request asked = Fields.read(
                request,
                "The report",
                fields -> Reporter.Request.read(
                        fields, engine.sources().definitions().names()));
        return () -> new Reporter(engine, releases).report(releases.get(id), asked);
    }
}
