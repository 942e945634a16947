package dev.shortlist.campaign.release;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import dev.shortlist.Message;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.allocation.Depth;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.RescuedRows;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.CampaignRuns;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.definition.ContactCap;
import dev.shortlist.campaign.definition.Exclusion;
import dev.shortlist.campaign.definition.FileGroup;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.campaign.eligibility.Eligibility;
import dev.shortlist.campaign.eligibility.FeedSizes;
import dev.shortlist.campaign.eligibility.Findings;
import dev.shortlist.campaign.eligibility.SelectionRequest;
import dev.shortlist.campaign.history.DecisionFileWriter;
import dev.shortlist.campaign.history.DecisionTable;
import dev.shortlist.campaign.history.Recipients;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.ReleasedRuns;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.history.SelectionSummary;
import dev.shortlist.campaign.layout.Audience;
import dev.shortlist.campaign.layout.Seeds;
import dev.shortlist.campaign.ledger.CapCheck;
import dev.shortlist.campaign.ledger.Command;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.commit.Attempt;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Json;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.segment.SegmentDefinition;
import java.time.Instant;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Previews and releases campaigns.
 *
 * <p>A release is worked out with no lock held, and is committed only if no other contact near its date has appeared
 * meanwhile. So two releases at once never both take a customer's last contact under a cap.
 */
public record Releaser(ScoringEngine engine, Campaigns campaigns, Releases releases) {

    /**
     * A user's request to release a campaign.
     *
     * @param revise whether to replace the current release for this date
     * @param unsent whether the user has confirmed that nobody was sent the list that is replaced
     * @param allowed the names of the checks that the user overrides with {@code allow}
     * @param preview the fingerprint of the preview that the user saw; null to take the rules and the run as they are now
     */
    public record Order(
            String campaign,
            LocalDate date,
            boolean revise,
            Confirmation unsent,
            List<String> allowed,
            @Nullable String preview) {}

    /** @param created false if the release already existed */
    public record Released(Release release, boolean created) {}

    /** Whether a preview gives the count and cutoff of every whole percent, which costs further jobs. */
    public enum Depths {
        WITH,
        WITHOUT
    }

    /** Returns what a release on that date would do, and stores nothing. A problem that would stop a release is only a warning here. */
    public Preview preview(
            String name, Campaign campaign, LocalDate date, Depths depths, Function<Message, String> wording) {
        return engine.committer().read(attempt -> {
            Findings findings = Findings.ofPreview(wording);
            CampaignRuns runs = campaigns.runsOf(campaign);
            Run run = runs.lead();
            noteObstacles(campaign, runs, findings);
            noteWarningSigns(campaign, runs, findings);
            try (Candidates candidates = candidates(runs, attempt.scratch(Releases.DIRECTORY + "/"))) {
                SelectionRequest request = request(name, campaign.withoutSchedule(), date, run);
                String fingerprint = fingerprint(request, runs);
                Selection selection = Selection.of(
                        request, runs, candidates, new Eligibility(engine, releases, findings, request.recent()));
                RunSpec spec = run.spec();
                SelectionSummary summary = new SelectionSummary(
                        name, date, run.id(), spec.shownModel(), spec.modelVersion(), selection.waterfall());
                boolean withDepths = depths == Depths.WITH
                        && campaign.hasModel()
                        && campaign.cut().per() == null
                        && campaign.offers().isEmpty();
                return new Preview(
                        summary, fingerprint, withDepths ? Depth.all(selection.state(), campaign.cut()) : null);
            }
        });
    }

    /** A few rows of the files that a release on that date would give. It stores nothing. */
    public Review.Files sampleFiles(String name, Campaign campaign, LocalDate date, Function<Message, String> wording) {
        return engine.committer().read(attempt -> {
            CampaignRuns runs = campaigns.runsOf(campaign);
            SelectionRequest request = request(name, campaign.withoutSchedule(), date, runs.lead());
            Release draft =
                    freeze(request, runs, Findings.ofPreview(wording), attempt.scratch(Releases.DIRECTORY + "/"));
            return new Reviewer(engine, releases, attempt).sampleFiles(draft);
        });
    }

    /**
     * @param askedAt when the user asked; a revision does not replace a release that was made or exported after this time
     * @param committed runs in the transaction that adds the release
     */
    public Released release(Order order, String author, Instant askedAt, Consumer<Release> committed) {
        return engine.committer().run(attempt -> {
            Campaign campaign = rulesOf(order);
            if (order.preview != null) {
                CampaignRuns runs = campaigns.runsOf(campaign);
                requireAsPreviewed(
                        order, fingerprint(request(order.campaign, campaign, order.date, runs.lead()), runs));
            }
            Optional<Release> standing = releases.standing(order.campaign, order.date);
            if (standing.isPresent() && !order.revise) {
                Release existing = standing.get();
                requireUnchanged(existing, ruleChange(existing, campaign).or(() -> runChange(existing, campaign)));
                return new Released(existing, false);
            }
            return new Released(make(attempt, order, author, askedAt, committed), true);
        });
    }

    private Release make(Attempt attempt, Order order, String author, Instant askedAt, Consumer<Release> committed) {
        Campaign campaign = rulesOf(order);
        CampaignRuns runs = campaigns.runsOf(campaign);
        Run run = runs.lead();
        SelectionRequest request = request(order.campaign, campaign, order.date, run);
        Command.Add add = new Command.Add(request.settings().approval(), order.revise, order.unsent, askedAt);
        if (order.revise) {
            releases.changes().decide(order.campaign, order.date, add);
        }
        Findings findings = new Findings(order.allowed);
        noteObstacles(campaign, runs, findings);
        findings.throwIfBlocked();
        String fingerprint = fingerprint(request, runs);
        requireAsPreviewed(order, fingerprint);
        noteWarningSigns(campaign, runs, findings);
        Release draft = freeze(request, runs, findings, attempt.output(Releases.DIRECTORY + "/"));
        BooleanSupplier unchanged = () -> {
            runs.ids().forEach(engine.runs()::get);
            SelectionRequest now = request(order.campaign, rulesOf(order), order.date, run);
            return fingerprint(now, runs).equals(fingerprint)
                    && request.covers(now)
                    && (order.revise
                            || releases.standing(order.campaign, order.date).isEmpty());
        };
        return attempt.commit(unchanged, () -> {
            Release added = releases.changes().add(add, draft, author);
            new FeedSizes(engine).record(findings);
            runs.all().forEach(each -> new ReleasedRuns(engine).add(added.id(), each));
            committed.accept(added);
            return added;
        });
    }

    private Release freeze(SelectionRequest request, CampaignRuns runs, Findings findings, String directory) {
        Run run = runs.lead();
        try (Candidates candidates = candidates(runs, directory)) {
            Selection selection = Selection.of(
                    request, runs, candidates, new Eligibility(engine, releases, findings, request.recent()));
            findings.throwIfBlocked();
            Scores scores = new Scores(engine.folder(), candidates.rows());
            DecisionFileWriter.Subject subject = new DecisionFileWriter.Subject(
                    scores.rows().fields().get(0), run.id(), request.name(), request.date());
            DecisionTableWriter.Written decisions = new DecisionTableWriter(
                            engine.folder(), directory + "/decisions", subject)
                    .writeSelection(selection, request.campaign().cellNames());
            Digest digest = Digest.of(
                    new Audience(
                            scores,
                            new Recipients(decisions.selected(), List.of()),
                            request.campaign().addedColumns()),
                    engine.folder());
            Release.Frozen frozen = new Release.Frozen(
                    request.campaign(),
                    request.settings(),
                    run.id(),
                    run.spec().shownModel(),
                    run.spec().modelVersion(),
                    selection.waterfall(),
                    directory,
                    decisions.selected(),
                    decisions.others(),
                    digest.checksum(),
                    digest.guardedCells(),
                    candidates.rescued(),
                    null,
                    Map.of(),
                    0);
            Instant now = engine.catalog().now();
            Release draft = Release.unstored(request.name(), request.date(), run.entity(), now, frozen);
            for (FileGroup group : request.campaign().fileGroups()) {
                if (group.layout().seeds() != null) {
                    Seeds seeds = Seeds.of(engine, draft, group).without(findings.optOuts(), candidates);
                    frozen = frozen.withSeedsOf(
                            group,
                            seeds.store(engine.folder(), directory + "/seeds/" + UUID.randomUUID() + ".parquet"));
                }
            }
            return draft.withFrozen(frozen);
        }
    }

    private Campaign rulesOf(Order order) {
        return campaigns.definitions().get(order.campaign).withoutSchedule();
    }

    private void noteObstacles(Campaign campaign, CampaignRuns runs, Findings findings) {
        runs.all().forEach(run -> new RunChecks(engine, campaign, run).noteObstacles(findings));
        new RunChecks(engine, campaign, runs.lead()).noteLayoutFaults(findings);
    }

    private void noteWarningSigns(Campaign campaign, CampaignRuns runs, Findings findings) {
        runs.all().forEach(run -> new RunChecks(engine, campaign, run).noteWarningSigns(findings));
    }

    /** @param directory where to write the customers whom the campaign's main run rejected and another offer's run scored */
    private Candidates candidates(CampaignRuns runs, String directory) {
        return runs.byOffer().isEmpty()
                ? new Candidates(engine, runs.lead())
                : new Candidates(engine, runs.lead(), RescuedRows.write(engine, runs, directory + "/rescued"));
    }

    private SelectionRequest request(String name, Campaign campaign, LocalDate date, Run run) {
        Settings settings = campaigns.settings();
        List<ContactCap> caps = settings.capsOf(campaign);
        CapCheck capCheck = CapCheck.ofRelease(caps, name, date, releases.contacts(run.entity(), caps, date, date));
        List<DecisionTable> withheld = releases.leftOutOf(name, date, run.entity());
        Map<Exclusion, List<Release>> recent = new LinkedHashMap<>();
        for (Exclusion rule : settings.allExclusionsOf(campaign)) {
            if (rule.campaign() != null) {
                List<Release> near = releases.ofCampaign(rule.campaign(), date, requireNonNull(rule.days()));
                recent.put(
                        rule,
                        near.stream()
                                .filter(other -> !other.entry().isFor(name, date))
                                .toList());
            }
        }
        return new SelectionRequest(name, campaign, settings, date, capCheck, withheld, recent);
    }

    /** Returns a digest that changes whenever the date, the run or any rule changes. It does not cover the contents of sources, such as opt-outs, or the contact history. */
    private String fingerprint(SelectionRequest request, CampaignRuns runs) {
        Campaign campaign = request.campaign();
        Settings settings = request.settings();
        List<SegmentDefinition> excluded = Exclusion.segmentsOf(settings.allExclusionsOf(campaign))
                .map(engine.segments()::get)
                .toList();
        return Json.digest(
                List.of(request.name(), request.date().toString(), runs.ids(), campaign, settings, excluded));
    }

    private static void requireAsPreviewed(Order order, String fingerprint) {
        if (order.preview != null && !order.preview.equals(fingerprint)) {
            throw ShortlistException.conflict(
                    "This is not the list that the preview showed: the rules, the workspace's settings, the run or the date have changed since. Load the campaign again, and look at a new preview.");
        }
    }

    /** Returns the existing release for the order's campaign and date, even if newer runs exist. Throws if the rules have changed. */
    public Optional<Released> standing(Order order) {
        Optional<Release> standing = releases.standing(order.campaign, order.date);
        standing.ifPresent(release -> requireUnchanged(release, ruleChange(release, rulesOf(order))));
        return standing.map(release -> new Released(release, false));
    }

    private Optional<String> ruleChange(Release release, Campaign campaign) {
        if (!Json.write(campaign).equals(Json.write(release.frozen().campaign()))) {
            return Optional.of("the campaign has changed");
        } else if (!Json.write(campaigns.settings())
                .equals(Json.write(release.frozen().settings()))) {
            return Optional.of("the workspace's settings have changed");
        }
        return Optional.empty();
    }

    private static void requireUnchanged(Release release, Optional<String> change) {
        if (change.isPresent()) {
            throw ShortlistException.conflict(
                    Message.of("Release " + release.id() + " of " + release.campaign() + " for " + release.date()
                                    + " exists, and " + change.get() + " since. For its list as it was made, ")
                            .then(Remedy.export(release.id()))
                            .then("; to replace it, if it has not been sent, ")
                            .then(Remedy.flag("revise"))
                            .then("."));
        }
    }

    private Optional<String> runChange(Release release, Campaign campaign) {
        List<Long> released = release.frozen().runs();
        try {
            return Optional.of(campaigns.runsOf(campaign).ids())
                    .filter(now -> !now.equals(released))
                    .map(now -> "its run has changed from " + Joiner.on(", ").join(released) + " to "
                            + Joiner.on(", ").join(now));
        } catch (ShortlistException e) {
            return Optional.of("its segment, source or model has changed");
        }
    }
}
