package dev.shortlist.service;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Sessions;
import dev.shortlist.access.Tokens;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.feedback.BounceLoader;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.release.Exporter;
import dev.shortlist.campaign.release.ReleaseMigration;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.job.JobQueue;
import dev.shortlist.privacy.Eraser;
import dev.shortlist.privacy.ErasureCleanup;
import dev.shortlist.schedule.Firings;
import dev.shortlist.schedule.Webhooks;
import dev.shortlist.spark.Spark;
import java.time.Clock;
import java.util.List;

/** One open workspace with everything that works on it. Closing it leaves Spark running. */
public record Services(
        ScoringEngine engine,
        AuditLog audit,
        JobQueue queue,
        SourceService sources,
        SegmentService segments,
        ModelService models,
        RecordScoring records,
        RunService runs,
        ScoreService scores,
        CustomerService customers,
        ErasureService erasures,
        CampaignService campaigns,
        SettingsService settings,
        FeedService feeds,
        ReleaseService releases,
        ApprovalService approvals,
        ExportService exports,
        TableExportService tables,
        BounceService bounces,
        ScheduleService schedules,
        Scheduler scheduler,
        EvaluationService evaluations,
        ReportService reports,
        HoldoutReportService holdoutReports,
        TokenService tokens,
        SessionService sessions)
        implements AutoCloseable {
    public static Services open(Workspace.Address address, Spark spark) {
        return open(address, spark, Clock.systemUTC());
    }

    public static Services open(Workspace.Address address, Spark spark, Clock clock) {
        ScoringEngine engine = ScoringEngine.on(Workspace.open(address, clock), spark);
        Catalog catalog = engine.catalog();
        AuditLog audit = new AuditLog(catalog);
        try {
            ReleaseMigration.run(engine);
        } catch (RuntimeException e) {
            engine.workspace().close();
            throw e;
        }
        Releases releases = new Releases(engine.workspace());
        Campaigns campaigns = new Campaigns(engine, id -> releases.get(id).ref(), releases::campaignNames);
        Releaser releaser = new Releaser(engine, campaigns, releases);
        ProtectedFeeds feeds = new ProtectedFeeds(engine, campaigns, releases);
        EvaluationService evaluations = new EvaluationService(engine, audit);
        JobQueue queue = new JobQueue(catalog);
        Webhooks webhooks = new Webhooks(catalog, campaigns::scheduleOf);
        CustomerAccess access = new CustomerAccess(engine);
        RunService runs = new RunService(engine, engine.runs(), queue, access, audit);
        ScoreService scores = new ScoreService(engine.runs(), engine.erasures(), engine.folder(), access, audit);
        ReleaseService releasing = new ReleaseService(engine, campaigns, releases, releaser, runs, audit);
        ExportService exports =
                new ExportService(engine, campaigns, releases, new Exporter(engine, campaigns, releases), audit);
        exports.finishInterrupted();
        TableExportService tables = new TableExportService(engine, scores, exports);
        Tokens tokens = new Tokens(catalog);
        return new Services(
                engine,
                audit,
                queue,
                new SourceService(engine, feeds, audit),
                new SegmentService(engine, feeds, audit),
                new ModelService(engine, campaigns, audit),
                new RecordScoring(engine),
                runs,
                scores,
                new CustomerService(engine, campaigns, releases, scores, audit),
                new ErasureService(
                        engine,
                        new Eraser(engine, releases, audit),
                        new ErasureCleanup(engine, releases),
                        new EntityChoice(engine, releases)),
                new CampaignService(engine, campaigns, releaser, runs, evaluations, audit),
                new SettingsService(engine, campaigns, audit),
                new FeedService(engine, audit),
                releasing,
                new ApprovalService(engine, releases, audit),
                exports,
                tables,
                new BounceService(engine, releases, new BounceLoader(engine, releases), audit),
                new ScheduleService(catalog, campaigns),
                new Scheduler(
                        engine,
                        campaigns,
                        releases,
                        releasing,
                        exports,
                        tables,
                        queue,
                        audit,
                        new Firings(catalog),
                        webhooks),
                evaluations,
                new ReportService(engine, releases, audit),
                new HoldoutReportService(engine, campaigns, releases, audit),
                new TokenService(catalog, tokens, audit),
                new SessionService(new Sessions(catalog, tokens), audit));
    }

    public AuditService auditSearch() {
        return new AuditService(engine.catalog(), audit);
    }

    public JobService jobs() {
        return new JobService(this);
    }

    /** Returns the service for a kind by its singular or plural name, such as "run" or "runs". */
    public Kind<?> kind(String name) {
        List<Kind<?>> kinds = List.of(
                sources,
                segments,
                models,
                runs,
                campaigns,
                releases,
                schedules,
                evaluations,
                reports,
                holdoutReports,
                erasures,
                settings,
                tokens,
                sessions);
        return kinds.stream()
                .filter(kind -> !Names.matches(name, List.of(kind.name(), kind.plural()))
                        .isEmpty())
                .findFirst()
                .orElseThrow(() -> ShortlistException.invalid(
                        Names.quote(name) + " is not a kind of thing in a workspace. Choose from: "
                                + Names.list(kinds.stream().map(Kind::plural).toList()) + "."));
    }

    @Override
    public void close() {
        engine.workspace().close();
    }
}
