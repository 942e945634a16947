package dev.shortlist.service;

import static java.util.stream.Collectors.joining;

import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.measure.HoldoutExporter;
import dev.shortlist.campaign.release.Exporter;
import dev.shortlist.campaign.release.Receipt;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.export.Destination;
import dev.shortlist.export.Download;
import dev.shortlist.export.Written;
import dev.shortlist.export.WrittenFile;
import java.util.List;

/** Lets the lists of releases and of the holdout leave, and logs the checksum of each file before it does. */
public final class ExportService {
    private final ScoringEngine engine;
    private final Campaigns campaigns;
    private final Releases releases;
    private final AuditLog audit;

    ExportService(ScoringEngine engine, Campaigns campaigns, Releases releases, AuditLog audit) {
        this.engine = engine;
        this.campaigns = campaigns;
        this.releases = releases;
        this.audit = audit;
    }

    /** Writes the list as it may be sent now, and returns the receipt of the first destination. */
    public Receipt export(Caller caller, String id, List<String> allowed, List<Destination> destinations) {
        return export(caller, id, Exporter.Consent.RETEST, allowed, destinations);
    }

    /** The same, but a release that is only now made has been tested already. */
    public Receipt export(
            Caller caller, Releaser.Released released, List<String> allowed, List<Destination> destinations) {
        return export(
                caller,
                Long.toString(released.release().id()),
                released.created() ? Exporter.Consent.JUST_TESTED : Exporter.Consent.RETEST,
                allowed,
                destinations);
    }

    private Receipt export(
            Caller caller, String id, Exporter.Consent consent, List<String> allowed, List<Destination> destinations) {
        caller.may().exportLists().require();
        Allowance allowance = Allowance.of(caller, allowed, campaigns.settings());
        Release release = releases.get(id);
        return new Exporter(engine, campaigns, releases)
                .export(new Exporter.Order(release.id(), consent, allowed, destinations), (destination, receipt) -> {
                    if (!(destination instanceof Download)) {
                        releases.noteWritten(release.id());
                    }
                    audit.record(
                            caller,
                            "downloaded",
                            release.ref(),
                            receipt.count() + " customers"
                                    + (receipt.seeds() == 0 ? "" : " and " + receipt.seeds() + " seeds") + " to "
                                    + destination + allowance + ", " + receipt.withheld() + " withheld, SHA-256 "
                                    + receipt.checksum() + eachOf(receipt.files()));
                })
                .get(0);
    }

    /** Writes the keys of a segment's held-out customers, and returns what the first destination made of them. */
    public Written exportHoldout(Caller caller, String segment, List<String> allowed, List<Destination> destinations) {
        caller.may().exportLists().require();
        return destinations.stream()
                .map(destination -> new HoldoutExporter(engine, campaigns)
                        .export(
                                segment,
                                allowed,
                                destination,
                                written -> audit.record(
                                        caller,
                                        "downloaded",
                                        Ref.segment(segment),
                                        written.files().get(0).count() + " of the holdout to " + destination
                                                + (written.checksum() == null
                                                        ? ""
                                                        : ", SHA-256 " + written.checksum()))))
                .toList()
                .get(0);
    }

    private static String eachOf(List<WrittenFile> files) {
        return files.size() == 1
                ? ""
                : files.stream()
                        .map(file -> "; " + file.file() + ": " + file.count() + " rows, SHA-256 " + file.sha256())
                        .collect(joining());
    }
}
