package dev.shortlist.service;

import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.ledger.Command;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.campaign.ledger.ReleaseState;
import dev.shortlist.campaign.release.Explainer;
import dev.shortlist.campaign.release.Explanation;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.run.retention.Pruner;
import dev.shortlist.run.store.Progress;
import dev.shortlist.run.store.RunSpec;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Releases: making, explaining and cancelling them. */
public record ReleaseService(
        ScoringEngine engine,
        Campaigns campaigns,
        Releases releases,
        Releaser releaser,
        RunService runs,
        AuditLog audit)
        implements Kind<ReleaseView> {
    private static final int RECENT = 50;

    @Override
    public String name() {
        return "release";
    }

    /** Checks the caller's permission, and returns a task that makes the release from existing runs. */
    public Supplier<Releaser.Released> order(Caller caller, Releaser.Order order) {
        return order(caller, new ReleaseRequest(order, null, engine.catalog().now()), progress -> {});
    }

    /** @param listener receives scoring progress, if the request scores first */
    public Supplier<Releaser.Released> order(Caller caller, ReleaseRequest request, Consumer<Progress> listener) {
        return order(caller, caller.name(), request, listener);
    }

    /** @param author the name recorded as the release's author, who may not approve the release */
    Supplier<Releaser.Released> order(
            Caller caller, String author, ReleaseRequest request, Consumer<Progress> listener) {
        Releaser.Order order = request.order();
        RunSpec.Options options = request.scoring();
        caller.may().release().require();
        Campaign campaign = campaigns.definitions().get(order.campaign());
        caller.may().allow(order.allowed(), campaigns.settings().ruleNames()).require();
        if (options != null) {
            RunService.segmentOf(campaign);
        }
        return () -> {
            if (options != null) {
                // If the date already has a release, as on a retry, return that release without scoring again.
                Optional<Releaser.Released> standing = order.revise() ? Optional.empty() : releaser.standing(order);
                if (standing.isPresent()) {
                    return standing.get();
                }
                runs.scoreFor(caller, campaign, options, listener);
            }
            return releaser.release(order, author, request.askedAt(), release -> {
                String detail = order.campaign() + " for " + release.date()
                        + (order.allowed().isEmpty() ? "" : ", allowing " + order.allowed())
                        + order.unsent().note()
                        + (release.state() == ReleaseState.PENDING ? ", pending approval" : "");
                audit.record(caller, "released", release.ref(), detail);
            });
        };
    }

    public Explanation explain(Caller caller, String id, String key) {
        caller.may().seeCustomers().require();
        return new Explainer(releases.get(id), key, engine).explain();
    }

    public ReleaseView cancel(Caller caller, String id, Confirmation unsent) {
        caller.may().withdrawRelease().require();

        return engine.catalog().write(handle -> {
            Release release =
                    releases.changes().apply(new Command.Cancel(releases.get(id).id(), unsent));
            audit.record(
                    caller, "cancelled", release.ref(), release.exportedAt() == null ? "" : "after it was exported");
            return show(caller, id);
        });
    }

    /** @param age releases with a send date older than this are pruned; null prunes none */
    public List<Long> prune(Caller caller, @Nullable Duration age, Pruner.Mode mode) {
        List<Release> old = age == null
                ? List.of()
                : releases.unprunedBefore(engine.catalog().today().minusDays(age.toDays()));
        if (mode == Pruner.Mode.PRUNE) {
            old.forEach(release -> engine.catalog().change(handle -> {
                releases.changes().apply(new Command.Prune(release.id()));
                audit.record(caller, "pruned", release.ref(), "");
            }));
            releases.changes().sweep();
        }
        return old.stream().map(Release::id).toList();
    }

    @Override
    public List<ReleaseView> list(Caller caller, Page page) {
        return views(caller, releases.list(page.limit(), page.offset()));
    }

    /** Returns a campaign's releases, newest first. */
    public List<ReleaseView> of(Caller caller, String campaign, Page page) {
        return views(caller, releases.list(campaign, page.limit(), page.offset()));
    }

    /** Returns the releases that are waiting for approval or for their send date, soonest first. */
    public List<ReleaseView> upcoming(Caller caller) {
        return views(caller, releases.upcoming(engine.catalog().today()));
    }

    private static List<ReleaseView> views(Caller caller, List<Release> all) {
        return all.stream().map(release -> ReleaseView.of(caller, release)).toList();
    }

    /** Returns the rejected releases, among the 50 most recent releases, that no later release has replaced. */
    public List<ReleaseView> rejected(Caller caller) {
        List<ReleaseView> recent = list(caller, new Page(0, RECENT));
        return recent.stream()
                .filter(release -> release.state() == ReleaseState.REJECTED)
                .filter(rejected -> recent.stream().noneMatch(other -> makesUpFor(other, rejected)))
                .toList();
    }

    /** A later release of the campaign replaces a rejected one if it has the same send date, or if the rejected release's date has passed. */
    private boolean makesUpFor(ReleaseView other, ReleaseView rejected) {
        LocalDate date = rejected.summary().date();
        return other.release() > rejected.release()
                && other.summary().campaign().equals(rejected.summary().campaign())
                && (date.equals(other.summary().date())
                        || date.isBefore(engine.catalog().today()));
    }

    /** Returns the ID of the campaign's current release for a send date, if there is one. */
    public Optional<Long> standing(String campaign, LocalDate date) {
        return releases.standing(campaign, date).map(Release::id);
    }

    @Override
    public ReleaseView show(Caller caller, String id) {
        return ReleaseView.of(caller, releases.get(id));
    }

    @Override
    public void remove(Caller caller, String id) {
        caller.may().withdrawRelease().require();
        engine.catalog().change(handle -> {
            Release release =
                    releases.changes().apply(new Command.Remove(releases.get(id).id()));
            audit.record(caller, "removed", release.ref(), "");
        });
    }
}
