package dev.shortlist.service;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.Names;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.definition.Exclusion;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.release.Explanation;
import dev.shortlist.campaign.release.Export;
import dev.shortlist.campaign.release.Exporter;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Fields;
import dev.shortlist.run.retention.Pruner;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Releases: making, exporting, explaining and cancelling them. */
public final class ReleaseService implements Kind {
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

    @Override
    public List<String> columns() {
        return List.of("release", "campaign", "date", "revision", "status", "run", "selected", "control");
    }

    public Release get(String id) {
        return releases.get(id);
    }

    /** Checks the right and the request, and returns the long work. */
    public Supplier<Releaser.Released> order(Caller caller, String campaign, Supplier<JsonNode> request) {
        caller.require(Role.ANALYST, "release a campaign");
        Releaser.Order order = Fields.read(
                request.get(),
                "The release",
                fields -> new Releaser.Order(
                        campaign,
                        requireNonNullElse(
                                fields.parsed("date", CampaignService::sendDate), CampaignService.sendDate(null)),
                        fields.isSet("revise"),
                        requireNonNullElse(fields.texts("allow"), List.of()),
                        fields.text("preview")));
        campaigns.definitions().get(campaign);
        requireRightToAllow(caller, order.allowed());
        return () -> releaser.release(
                order,
                release -> audit.record(
                        caller,
                        "released",
                        release.ref(),
                        campaign + " for " + release.date() + allowing(order.allowed())));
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

    public ObjectNode explain(Caller caller, String id, String key) {
        caller.require(Role.ANALYST, "ask about a single customer");
        return Explanation.of(releases.get(id), key, engine);
    }

    public Release cancel(Caller caller, String id, Supplier<JsonNode> request) {
        caller.require(Role.ANALYST, "cancel a release");
        boolean confirmed = Fields.read(
                request.get(), "The request, which cancels the whole release,", fields -> fields.isSet("confirm"));
        return engine.workspace().catalog().write(handle -> {
            Release release = releases.cancel(
                    releases.get(id).id(), confirmed ? Releases.Unsent.CONFIRMED : Releases.Unsent.ASSUMED);
            audit.record(
                    caller, "cancelled", release.ref(), release.exportedAt() == null ? "" : "after it was exported");
            return release;
        });
    }

    /** @param age of the send date; null to keep every release whole */
    public List<Long> prune(Caller caller, @Nullable Duration age, Pruner.Mode mode) {
        List<Long> pruned = age == null
                ? List.of()
                : releases.prune(CampaignService.sendDate(null).minusDays(age.toDays()), mode);
        if (mode == Pruner.Mode.PRUNE) {
            pruned.forEach(id -> audit.record(caller, "pruned", releases.get(id).ref(), ""));
            releases.sweep();
        }
        return pruned;
    }

    @Override
    public List<ObjectNode> list(Caller caller, Page page) {
        return releases.list(page.limit(), page.offset()).stream()
                .map(release -> CustomerAccess.selection(caller, release.toJson()))
                .toList();
    }

    @Override
    public ObjectNode show(Caller caller, String id) {
        return CustomerAccess.selection(caller, releases.get(id).toJson());
    }

    @Override
    public void remove(Caller caller, String id) {
        caller.require(Role.ANALYST, "remove a release");
        engine.workspace().catalog().change(handle -> {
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
                export.count() + " customers to " + destination + ", " + export.withheld() + " withheld, SHA-256 "
                        + export.checksum());
        return export;
    }
}
