package dev.shortlist.service;

import static java.util.Objects.requireNonNullElse;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.definition.Exclusion;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.release.Explainer;
import dev.shortlist.campaign.release.Explanation;
import dev.shortlist.campaign.release.Export;
import dev.shortlist.campaign.release.Exporter;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.run.retention.Pruner;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Releases: making, exporting, explaining and cancelling them. */
public final class ReleaseService implements Kind<ReleaseView> {
    private final ScoringEngine engine;
    private final Campaigns campaigns;
    private final Releases releases;
    private final Releaser releaser;
    private final Exporter exporter;
    private final AuditLog audit;

    ReleaseService(ScoringEngine engine, Campaigns campaigns, Releases releases, Releaser releaser, AuditLog audit) {
        this.engine = engine;
        this.campaigns = campaigns;
        this.releases = releases;
        this.releaser = releaser;
        exporter = new Exporter(engine, campaigns, releases);
        this.audit = audit;
    }

    @Override
    public String name() {
        return "release";
    }

    /** Checks the right, and returns the long work. */
    public Supplier<Releaser.Released> order(Caller caller, Releaser.Order order) {
        caller.require(Role.ANALYST, "release a campaign");
        campaigns.definitions().get(order.campaign());
        requireRightToAllow(caller, order.allowed());
        return () -> releaser.release(
                order,
                release -> audit.record(
                        caller,
                        "released",
                        release.ref(),
                        order.campaign() + " for " + release.date() + allowing(order.allowed())));
    }

    /** A revision that has waited must not replace a list that was made or exported meanwhile, which its author has not seen. */
    void requireUntouchedSince(Releaser.Order order, Instant askedAt) {
        releases.standing(order.campaign(), order.date())
                .filter(standing -> order.revise()
                        && requireNonNullElse(standing.exportedAt(), standing.createdAt())
                                .isAfter(askedAt))
                .ifPresent(standing -> {
                    throw ShortlistException.conflict(
                            "Release " + standing.id()
                                    + " was made or exported while this revision waited, so it was not replaced. Look at it, and ask again.");
                });
    }

    /** The list as it may be sent now.  */
    public Export export(Caller caller, String id, List<String> allowed, String destination) {
        caller.require(Role.ANALYST, "export a release");
        requireRightToAllow(caller, allowed);
        Release release = releases.get(id);
        return recorded(caller, release, exporter.of(release.id(), allowed), destination + allowing(allowed));
    }

    /** As {@link #export}, but a release that is only now made has been tested already. */
    public Export export(Caller caller, Releaser.Released released, List<String> allowed, String destination) {
        Release release = released.release();
        return released.created()
                ? recorded(caller, release, exporter.ofNew(release), destination)
                : export(caller, Long.toString(release.id()), allowed, destination);
    }

    public Explanation explain(Caller caller, String id, String key) {
        caller.require(Role.ANALYST, "ask about a single customer");
        return Explainer.explain(releases.get(id), key, engine);
    }

    public ReleaseView cancel(Caller caller, String id, Releases.Unsent unsent) {
        caller.require(Role.ANALYST, "cancel a release");

        return engine.catalog().write(handle -> {
            Release release = releases.cancel(releases.get(id).id(), unsent);
            audit.record(
                    caller, "cancelled", release.ref(), release.exportedAt() == null ? "" : "after it was exported");
            return ReleaseView.of(caller, release);
        });
    }

    /** @param age of the send date; null to keep every release whole */
    public List<Long> prune(Caller caller, @Nullable Duration age, Pruner.Mode mode) {
        List<Long> pruned = age == null
                ? List.of()
                : releases.prune(engine.catalog().today().minusDays(age.toDays()), mode);
        if (mode == Pruner.Mode.PRUNE) {
            pruned.forEach(id -> audit.record(caller, "pruned", releases.get(id).ref(), ""));
            releases.sweep();
        }
        return pruned;
    }

    @Override
    public List<ReleaseView> list(Caller caller, Page page) {
        return releases.list(page.limit(), page.offset()).stream()
                .map(release -> ReleaseView.of(caller, release))
                .toList();
    }

    @Override
    public ReleaseView show(Caller caller, String id) {
        return ReleaseView.of(caller, releases.get(id));
    }

    @Override
    public void remove(Caller caller, String id) {
        caller.require(Role.ANALYST, "remove a release");
        engine.catalog().change(handle -> {
            Release release = releases.get(id);
            releases.remove(release.id());
            audit.record(caller, "removed", release.ref(), "");
        });
    }

    /** Otherwise any analyst could switch off the workspace's rules while their feeds are empty. */
    private void requireRightToAllow(Caller caller, List<String> allowed) {
        Settings settings = campaigns.settings();
        Stream.concat(
                        settings.exclude().stream().map(Exclusion::name),
                        settings.pastContacts().stream().map(Settings.PastContacts::source))
                .filter(allowed::contains)
                .forEach(rule -> caller.require(Role.ADMIN, "allow the workspace's rule " + Names.quote(rule)));
    }

    private static String allowing(List<String> allowed) {
        return allowed.isEmpty() ? "" : ", allowing " + allowed;
    }

    private Export recorded(Caller caller, Release release, Export export, String destination) {
        audit.record(
                caller,
                "downloaded",
                release.ref(),
                export.receipt().count() + " customers to " + destination + ", "
                        + export.receipt().withheld() + " withheld, SHA-256 "
                        + export.receipt().checksum());
        return export;
    }
}
