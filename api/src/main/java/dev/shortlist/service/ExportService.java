package dev.shortlist.service;

import com.google.common.base.Joiner;
import dev.shortlist.Message;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Frontend;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.campaign.measure.HoldoutExporter;
import dev.shortlist.campaign.measure.TrainingRequest;
import dev.shortlist.campaign.measure.TrainingSet;
import dev.shortlist.campaign.measure.TrainingSetExporter;
import dev.shortlist.campaign.release.ContactExporter;
import dev.shortlist.campaign.release.Exporter;
import dev.shortlist.campaign.release.Receipt;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.export.Destination;
import dev.shortlist.export.Export;
import dev.shortlist.export.Written;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Exports the lists of releases, the holdout, training sets and the contact history. Each file's checksum is logged before the file is delivered. */
public record ExportService(
        ScoringEngine engine, Campaigns campaigns, Releases releases, Exporter exporter, AuditLog audit) {
    /** The audit log's actor for resumed exports. Token names cannot contain spaces, so no user can have this name. */
    private static final Caller RESTART = new Caller("the restart", Role.ADMIN, Frontend.COMMAND_LINE);

    /** Exports a release after rechecking consent, and returns the receipt of the first destination. */
    public Receipt export(Caller caller, String id, List<String> allowed, List<Destination> destinations) {
        return export(caller, id, Exporter.Consent.RETEST, allowed, destinations);
    }

    /** Exports a release. If the release has only just been created, its consent rules are not checked a second time. */
    public Receipt export(
            Caller caller, Releaser.Released released, List<String> allowed, List<Destination> destinations) {
        Exporter.Consent consent = released.created() ? Exporter.Consent.JUST_TESTED : Exporter.Consent.RETEST;
        return export(caller, Long.toString(released.release().id()), consent, allowed, destinations);
    }

    private Receipt export(
            Caller caller, String id, Exporter.Consent consent, List<String> allowed, List<Destination> destinations) {
        caller.may().exportLists().require();
        caller.may().allow(allowed, campaigns.settings().ruleNames()).require();
        long release = releases.get(id).id();
        Consumer<Export> journal = export -> log(caller, export);
        List<Receipt> receipts = destinations.stream()
                .map(to -> new Exporter.Order(release, caller.name(), allowed, to, Exporter.Order.ALWAYS, journal))
                .map(order -> exporter.export(order, consent))
                .toList();
        return receipts.get(0);
    }

    /**
     * Completes the exports that a crash interrupted. Each list is rebuilt, since consent may have changed in the
     * meantime. A failure is logged and does not stop other work.
     */
    public void finishInterrupted() {
        try {
            exporter.settleInterrupted(settled -> log(RESTART, settled)).forEach(this::resume);
        } catch (ShortlistException e) {
            LoggerFactory.getLogger(ExportService.class).warn("An interrupted export will be tried again", e);
        }
    }

    /** Retries an interrupted export. A transient error is rethrown, and any other error abandons the export. */
    private void resume(Export export) {
        try {
            Exporter.Order order = new Exporter.Order(
                    Long.parseLong(export.subject().name()),
                    export.actor(),
                    Release.contentsOf(export).allowed(),
                    exporter.destinationOf(export),
                    export.id(),
                    again -> log(RESTART, again));
            exporter.export(order, Exporter.Consent.RETEST);
        } catch (ShortlistException e) {
            if (e.code() == ShortlistException.Code.BUSY || e.code() == ShortlistException.Code.FAILED) {
                throw e;
            }
            engine.exports().setToResume(export.id(), false);
            String why = e.message().shownWith(Message.Clearance.EVERYONE, Remedy::inPlainWords);
            audit.record(RESTART, "export abandoned", export.subject(), why);
        }
    }

    /** Writes a schedule's list, unless the release has been written to a file or a table before. */
    Receipt exportOnce(Caller caller, Release release, Destination destination) {
        Exporter.Order order = new Exporter.Order(
                release.id(), caller.name(), List.of(), destination, 0, export -> log(caller, export));
        return exporter.export(order, Exporter.Consent.RETEST);
    }

    /** Exports the keys of a segment's held-out customers, and returns the result of writing to the first destination. */
    public Written exportHoldout(Caller caller, String segment, List<String> allowed, List<Destination> destinations) {
        caller.may().exportLists().require();
        HoldoutExporter holdouts = new HoldoutExporter(engine, campaigns);
        List<Written> all = new ArrayList<>();
        for (Destination destination : destinations) {
            all.add(holdouts.export(
                    segment,
                    allowed,
                    destination,
                    written -> record(
                            caller,
                            Ref.segment(segment),
                            " of the holdout",
                            new Export.HeldOut(),
                            destination,
                            written)));
        }
        return all.get(0);
    }

    /** @param request called only after the permission check */
    public TrainingSet exportTrainingSet(
            Caller caller,
            Supplier<TrainingRequest> request,
            Confirmation despiteWarnings,
            List<Destination> destinations) {
        caller.may().exportTrainingSets().require();
        TrainingRequest asked = request.get();
        String what = " training rows as of " + Joiner.on(", ").join(asked.asOf());
        return new TrainingSetExporter(engine)
                .export(
                        asked,
                        despiteWarnings,
                        destinations,
                        (destination, written) -> record(
                                caller,
                                new Ref("dataset", asked.segment()),
                                what,
                                new Export.TrainingRows(),
                                destination,
                                written));
    }

    /** @param period called only after the permission check */
    public ContactExporter.Summary exportContacts(
            Caller caller, Supplier<ContactExporter.Period> period, List<Destination> destinations) {
        caller.may().exportContacts().require();
        ContactExporter.Period asked = period.get();
        Ref subject = new Ref(Export.Contacts.KIND, asked.from() + " to " + asked.to());
        return new ContactExporter(engine, releases)
                .export(
                        asked,
                        destinations,
                        (contents, destination, written) ->
                                record(caller, subject, " contacts and controls", contents, destination, written));
    }

    /** @param what the words that follow the number of rows in the audit log, such as " of the holdout" */
    private void record(
            Caller caller,
            Ref subject,
            String what,
            Export.Contents contents,
            Destination destination,
            Written written) {
        long count = written.files().get(0).count();
        String detail = count + what + " to " + destination
                + (written.checksum() == null ? "" : ", SHA-256 " + written.checksum());
        audit.recordExport(
                caller, subject, new Export.Facts(written.destination(), count, written.checksum(), detail, contents));
    }

    private void log(Caller caller, Export export) {
        boolean brokeOff = export.status() == Export.Status.FAILED || export.status() == Export.Status.PARTIAL;
        String action = brokeOff ? "export " + export.status() : AuditLog.DOWNLOADED;
        audit.record(caller, action, export.subject(), export.facts().detail());
    }
}
