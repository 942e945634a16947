package dev.shortlist.service;

import static java.util.Objects.requireNonNull;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.allocation.Depth;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.definition.KnownNames;
import dev.shortlist.campaign.definition.RunChoice;
import dev.shortlist.campaign.definition.Schedule;
import dev.shortlist.campaign.history.Waterfall;
import dev.shortlist.campaign.measure.DetectableUplift;
import dev.shortlist.campaign.measure.Evaluation;
import dev.shortlist.campaign.measure.Measurements;
import dev.shortlist.campaign.release.Preview;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.campaign.release.Review;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Json;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.schedule.Schedules;
import dev.shortlist.source.jdbc.TableDestination;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Campaigns, and their previews. */
public final class CampaignService extends DefinedKind<Campaign> {

    private final Releaser releaser;
    private final RunService runs;
    private final EvaluationService evaluations;
    private final Campaigns campaigns;
    private final Schedules schedules;

    CampaignService(
            ScoringEngine engine,
            Campaigns campaigns,
            Releaser releaser,
            RunService runs,
            EvaluationService evaluations,
            AuditLog audit) {
        super(engine, campaigns.definitions(), audit);
        this.releaser = releaser;
        this.runs = runs;
        this.campaigns = campaigns;
        schedules = new Schedules(engine.catalog());
        this.evaluations = evaluations;
    }

    @Override
    public String name() {
        return "campaign";
    }

    public KnownNames knownNames() {
        return campaigns.knownNames();
    }

    @Override
    Definitions.Change store(Caller caller, String name, Campaign campaign, Precondition precondition) {
        Schedule schedule = campaign.schedule();
        if (needsAdmin(campaign)) {
            caller.may().manageDelivery().require();
        }
        return engine.catalog().write(handle -> {
            Optional.ofNullable(schedule).ifPresent(own -> requireOwnPlace(name, own));
            Definitions.Change change = super.store(caller, name, campaign, precondition);
            schedules.set(name, schedule);
            return change;
        });
    }

    @Override
    @Nullable
    String secretUrlOf(Campaign campaign) {
        return Optional.ofNullable(campaign.schedule()).map(Schedule::webhook).orElse(null);
    }

    @Override
    Campaign withSecretUrl(Campaign campaign, UnaryOperator<String> change) {
        Schedule schedule = campaign.schedule();
        return schedule == null || schedule.webhook() == null
                ? campaign
                : campaign.with(schedule.withWebhook(change.apply(schedule.webhook())));
    }

    @Override
    boolean needsAdmin(Campaign campaign) {
        Schedule schedule = campaign.schedule();
        return schedule != null && !schedule.equals(schedule.withoutPlaces());
    }

    /** Returns a choice by segment and model if that currently resolves to the given run, and otherwise a choice fixed to the run's ID. */
    public RunChoice choiceOf(String id) {
        Run run = engine.runs().get(id);
        RunSpec spec = run.spec();
        if (!spec.hasModel()) {
            return new RunChoice.Unscored(requireNonNull(spec.segmentName()));
        }
        return Stream.ofNullable(spec.segmentName())
                .flatMap(segment -> Stream.of(spec.modelName(), spec.modelTitle())
                        .<RunChoice>map(model -> new RunChoice.Latest(segment, model)))
                .filter(choice -> means(choice, run))
                .findFirst()
                .orElse(new RunChoice.Fixed(Math.toIntExact(run.id())));
    }

    private boolean means(RunChoice choice, Run run) {
        try {
            return campaigns.runsOf(Campaign.suggested(choice)).lead().id() == run.id();
        } catch (ShortlistException noRun) {
            return false;
        }
    }

    private void requireOwnPlace(String name, Schedule schedule) {
        Optional<String> place = schedule.outFor(name, LocalDate.EPOCH, 0);
        Set<String> tables = tablesOf(schedule);
        if (tables.size() < schedule.tables().count()) {
            throw ShortlistException.invalid(
                    title(name)
                            + ": its schedule's list would replace the scores. Give out_table and scores_table different table names.");
        }
        for (Definitions.Entry<Campaign> other : definitions.list()) {
            Schedule theirs = other.definition().schedule();
            if (theirs == null || other.name().equals(name)) {
                continue;
            }
            if (place.isPresent() && place.equals(theirs.outFor(other.name(), LocalDate.EPOCH, 1))) {
                throw ShortlistException.invalid(title(name) + ": its schedule has the same out path as campaign "
                        + other.name() + ", so one list would replace the other. Put {campaign} in the path.");
            }
            if (!Collections.disjoint(tables, tablesOf(theirs))) {
                throw ShortlistException.invalid(
                        title(name) + ": its schedule writes a table that the schedule of campaign " + other.name()
                                + " writes too, so one would replace the other's rows. Name another table.");
            }
        }
    }

    private Set<String> tablesOf(Schedule schedule) {
        return schedule.tables()
                .map(table -> TableDestination.identityOf(table, engine.sources()))
                .collect(Collectors.toSet());
    }

    /** Returns the campaign. Its schedule's destination and webhook are hidden unless the caller is an admin. */
    @Override
    public Definitions.Entry<Campaign> show(Caller caller, String name) {
        Definitions.Entry<Campaign> entry = super.show(caller, name);
        Schedule schedule = entry.definition().schedule();
        return caller.may().manageDelivery().isGranted() || schedule == null
                ? entry
                : entry.with(entry.definition().with(schedule.withoutPlaces()));
    }

    @Override
    public void remove(Caller caller, String name) {
        engine.catalog().change(handle -> {
            super.remove(caller, name);
            schedules.set(name, null);
        });
    }

    /** Checks the caller's permission to try draft rules, if there are any, and returns a task that computes the preview. */
    public Supplier<PreviewView> preview(Caller caller, String name, PreviewRequest request) {
        Campaign draft = request.draft();
        if (draft != null) {
            caller.may().planCampaigns().require();
        }
        return () -> {
            Campaign rules = prepare(caller, name, request);
            Preview preview = releaser.preview(name, rules, request.date(), request.depths(), caller::read);
            List<Depth> depths = preview.depths();
            Optional<Measurements.Stored<Evaluation>> evaluation = depths == null
                    ? Optional.empty()
                    : evaluations.newestWithCurve(caller, preview.summary().run());
            return new PreviewView(
                    CustomerAccess.shown(caller, preview.summary(), rules),
                    preview.fingerprint(),
                    depths == null
                            ? null
                            : depths.stream()
                                    .map(depth -> estimated(depth, evaluation))
                                    .toList(),
                    evaluation.map(Measurements.Stored::id).orElse(null),
                    draft == null ? null : !isSaved(name, draft),
                    power(request.expectedRate(), preview.summary().totals()));
        };
    }

    /** Checks the caller's permission, and returns a task that formats a few rows of the list in the campaign's layout. */
    public Supplier<Review.Files> sampleFile(Caller caller, String name, PreviewRequest request) {
        caller.may().seeCustomers().require();
        return () -> {
            Campaign rules = prepare(caller, name, request);
            if (rules.layouts().isEmpty()) {
                throw ShortlistException.invalid(
                        "There is no layout, so the file has the list's own columns. Fill in a layout to see its sample.");
            }
            Review.Files sample = releaser.sampleFiles(name, rules, request.date(), caller::read);
            int rows = sample.byHeading().values().stream()
                    .mapToInt(file -> file.sample().rows().size())
                    .sum();
            audit.record(caller, "sampled", new Ref(name(), Names.shorten(name)), rows + " rows of its file");
            return sample;
        };
    }

    /** Returns the rules to preview. If they have no model, this first makes sure that their segment has been read. */
    private Campaign prepare(Caller caller, String name, PreviewRequest request) {
        Campaign draft = request.draft();
        if (draft != null) {
            campaigns.requireKeptColumns(draft);
        }
        Campaign rules = draft != null ? draft : definitions.get(name);
        if (rules.runChoice() instanceof RunChoice.Unscored unscored) {
            runs.readForPreview(caller, rules, campaigns.latestRun(unscored.segment(), null));
        }
        return rules;
    }

    /** Returns whether a stored campaign has no model, so that a release reads its segment first. */
    public boolean isUnscored(String name) {
        return campaigns.find(name).filter(campaign -> !campaign.hasModel()).isPresent();
    }

    private boolean isSaved(String name, Campaign draft) {
        Campaign saved = definitions.findDefinition(name).orElse(null);
        return saved != null && Json.digest(saved.withoutSchedule()).equals(Json.digest(draft.withoutSchedule()));
    }

    private static PreviewView.EstimatedDepth estimated(
            Depth depth, Optional<Measurements.Stored<Evaluation>> evaluation) {
        return evaluation
                .map(stored -> stored.found().figures().curves().at(depth.rank()))
                .map(estimate -> new PreviewView.EstimatedDepth(depth, estimate.gain(), estimate.profit()))
                .orElse(new PreviewView.EstimatedDepth(depth, null, null));
    }

    private static PreviewView.@Nullable Power power(@Nullable Portion rate, Waterfall totals) {
        if (rate == null) {
            return null;
        }
        double share = rate.amount().doubleValue() / 100;
        long contacted = totals.selected() - totals.control();
        return new PreviewView.Power(rate, DetectableUplift.of(share, contacted, totals.control()));
    }
}
