package dev.shortlist.service;

import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.allocation.Depth;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.history.Waterfall;
import dev.shortlist.campaign.measure.Evaluation;
import dev.shortlist.campaign.measure.Measurements;
import dev.shortlist.campaign.measure.Reporter;
import dev.shortlist.campaign.release.Preview;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Json;
import dev.shortlist.run.rank.Portion;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Campaigns, and their previews. */
public final class CampaignService extends DefinedKind<Campaign> {

    private final Releaser releaser;
    private final EvaluationService evaluations;

    CampaignService(
            ScoringEngine engine,
            Campaigns campaigns,
            Releaser releaser,
            EvaluationService evaluations,
            AuditLog audit) {
        super(engine, campaigns.definitions(), audit);
        this.releaser = releaser;
        this.evaluations = evaluations;
    }

    @Override
    public String name() {
        return "campaign";
    }

    /** Checks the right, and returns the long work. */
    public Supplier<PreviewView> preview(Caller caller, String name, PreviewRequest request) {
        Campaign draft = request.draft();
        if (draft != null) {
            caller.require(Role.ANALYST, "try rules on the kept columns");
        }
        return () -> {
            Campaign rules = draft != null ? draft : definitions.get(name);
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

    private boolean isSaved(String name, Campaign draft) {
        return definitions
                .find(name)
                .filter(saved -> saved.version().equals(Json.digest(draft)))
                .isPresent();
    }

    private static PreviewView.EstimatedDepth estimated(
            Depth depth, Optional<Measurements.Stored<Evaluation>> evaluation) {
        return evaluation
                .map(stored -> stored.found().figures().curves().at(depth.rank()))
                .map(estimate -> new PreviewView.EstimatedDepth(depth, estimate.gain(), estimate.profit()))
                .orElse(new PreviewView.EstimatedDepth(depth, null, null));
    }

    private static PreviewView.@Nullable Power power(@Nullable Portion rate, Waterfall totals) {
        return rate == null
                ? null
                : new PreviewView.Power(rate, Reporter.detectableUplift(rate, totals.selected(), totals.control()));
    }
}
