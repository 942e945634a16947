package dev.shortlist.service;

import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.measure.Measurements;
import dev.shortlist.campaign.measure.Report;
import dev.shortlist.campaign.measure.Reporter;
import dev.shortlist.engine.ScoringEngine;
import java.util.function.Supplier;

/** Reports on releases, by comparing their test cells (variants of the message) with the control on customers' outcomes. */
public final class ReportService extends MeasurementService<Reporter.Request, Report> {
    private final Releases releases;

    ReportService(ScoringEngine engine, Releases releases, AuditLog audit) {
        super(engine, Measurements.reports(engine.catalog()), audit);
        this.releases = releases;
    }

    @Override
    long subject(String id) {
        return releases.get(id).id();
    }

    @Override
    Supplier<Report> plan(Caller caller, String id, Reporter.Request request) {
        caller.may().report().require();
        return () -> new Reporter(engine, releases).report(releases.get(id), request);
    }

    /** Marks the report if its release was cancelled. A missing release counts as cancelled, since only cancelled releases can be removed. */
    @Override
    Report current(Report report) {
        return releases.find(report.release())
                .map(release -> release.state().isFinal()
                        ? report.ofCancelledRelease(release.entry().fate())
                        : report)
                .orElseGet(() -> report.ofCancelledRelease("cancelled and removed"));
    }
}
