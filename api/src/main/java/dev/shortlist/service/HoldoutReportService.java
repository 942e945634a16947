package dev.shortlist.service;

import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.measure.HoldoutReport;
import dev.shortlist.campaign.measure.HoldoutReporter;
import dev.shortlist.campaign.measure.Measurements;
import dev.shortlist.engine.ScoringEngine;
import java.util.List;
import java.util.function.Supplier;

/** Reports the combined effect of all campaigns, by comparing a segment's holdout with the rest of the segment. */
public final class HoldoutReportService extends MeasurementService<HoldoutReporter.Request, HoldoutReport> {
    private final Campaigns campaigns;
    private final Releases releases;

    HoldoutReportService(ScoringEngine engine, Campaigns campaigns, Releases releases, AuditLog audit) {
        super(engine, Measurements.holdoutReports(engine.catalog()), audit);
        this.campaigns = campaigns;
        this.releases = releases;
    }

    /** Returns 0, because a holdout report belongs to no single run or release. */
    @Override
    long subject(String segment) {
        return 0;
    }

    @Override
    Supplier<HoldoutReport> plan(Caller caller, String segment, HoldoutReporter.Request request) {
        caller.may().report().require();
        return () -> new HoldoutReporter(engine, campaigns, releases).report(request);
    }

    @Override
    HoldoutReport current(HoldoutReport report) {
        List<Long> cancelled = report.releases().stream()
                .map(HoldoutReport.Sent::release)
                .filter(id -> releases.find(id)
                        .map(release -> release.state().isFinal())
                        .orElse(true))
                .toList();
        return cancelled.isEmpty() ? report : report.withCancelled(cancelled);
    }
}
