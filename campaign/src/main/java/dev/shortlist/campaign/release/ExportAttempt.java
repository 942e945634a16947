package dev.shortlist.campaign.release;

import static dev.shortlist.Texts.formatted;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.base.Preconditions;
import com.google.common.base.Suppliers;
import dev.shortlist.Names;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.definition.FileGroup;
import dev.shortlist.campaign.eligibility.Eligibility;
import dev.shortlist.campaign.eligibility.FeedCheck;
import dev.shortlist.campaign.eligibility.FeedSizes;
import dev.shortlist.campaign.eligibility.Findings;
import dev.shortlist.campaign.eligibility.Retest;
import dev.shortlist.campaign.eligibility.Rule;
import dev.shortlist.campaign.feed.FeedPolicy;
import dev.shortlist.campaign.history.Decision;
import dev.shortlist.campaign.history.DecisionFileWriter;
import dev.shortlist.campaign.history.DecisionTable;
import dev.shortlist.campaign.history.Recipients;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Withholding;
import dev.shortlist.campaign.layout.Audience;
import dev.shortlist.campaign.layout.LaidOutList;
import dev.shortlist.campaign.layout.Lookup;
import dev.shortlist.campaign.layout.Seeds;
import dev.shortlist.catalog.Ref;
import dev.shortlist.commit.Attempt;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.export.Export;
import dev.shortlist.export.Exports;
import dev.shortlist.export.Handover;
import dev.shortlist.export.ListFile;
import dev.shortlist.export.Manifest;
import dev.shortlist.export.OutgoingList;
import dev.shortlist.export.Written;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One try at an export. It withholds whoever may no longer be contacted and makes the files. It then records the export,
 * moves the files into place, and records that they have arrived. So no list is seen without a record, and a list that
 * never arrived does not make its release exported.
 */
final class ExportAttempt {

    private final Exporter exporter;
    private final ScoringEngine engine;
    private final Attempt attempt;
    private final Exporter.Order order;
    private final Findings findings;
    private final String withheldDirectory;
    private final String scratch;
    private ExportRules rules;

    /** The seed addresses (the sender's own staff) to add to the files of each layout. The map is empty without a layout. */
    private final Map<FileGroup, Seeds> seeds = new LinkedHashMap<>();

    /** The release as it will be once the customers whom this export withholds are stored. */
    private Release release;

    ExportAttempt(Exporter exporter, Attempt attempt, Exporter.Order order) {
        this.exporter = exporter;
        this.attempt = attempt;
        this.order = order;
        engine = exporter.engine();
        findings = new Findings(order.allowed());
        rules = ExportRules.of(exporter, order);
        release = rules.release();
        withheldDirectory = attempt.output(release.frozen().directory() + "/withheld-");
        scratch = attempt.scratch(release.frozen().directory() + "/export-");
    }

    Receipt run(Exporter.Consent consent) {
        release.frozen().campaign().fileGroups().forEach(group -> seeds.put(group, Seeds.of(engine, release, group)));
        List<Rule> further = rules.further(exporter);
        if (!further.isEmpty()
                || (consent == Exporter.Consent.RETEST
                        && !release.allConsents(exporter.campaigns()).isEmpty())) {
            retest(further);
        }
        OutgoingList list = list();
        Supplier<String> checksumOfRows = Suppliers.memoize(() -> checksumAsCsv(list));
        Function<Written, Receipt> receipt = written -> Receipt.of(
                release, written, requireNonNullElseGet(written.checksum(), checksumOfRows), findings.warnings());
        return receipt.apply(order.destination()
                .write(list, (written, publish) -> handOver(written, receipt.apply(written), publish)));
    }

    private void retest(List<Rule> further) {
        try (Candidates candidates = ReleaseCandidates.of(engine, release)) {
            Eligibility eligibility = new Eligibility(engine, exporter.releases(), findings, Map.of());
            eligibility.requireVouchedSource(
                    candidates.run(), rules.settings(), release.frozen().campaign());
            Retest retest = Retest.of(eligibility, release, exporter.campaigns(), candidates, further);
            findings.throwIfBlocked();
            seeds.replaceAll((group, all) -> all.without(findings.optOuts(), candidates));
            if (retest.count() > 0) {
                DecisionTableWriter writer =
                        new DecisionTableWriter(engine.folder(), withheldDirectory, release.subject());
                withhold(writer.writeWithheld(retest, candidates), null);
            }
        }
    }

    private OutgoingList list() {
        Manifest.Subject subject = new Manifest.Subject(release.campaign(), release.id(), release.date());

        if (seeds.isEmpty()) {
            return OutgoingList.of(Audience.of(engine, release, release.recipients()), release.remaining(), subject);
        }
        List<ListFile> files = new ArrayList<>();
        try (Candidates candidates = ReleaseCandidates.of(engine, release)) {
            seeds.forEach((group, ownSeeds) -> {
                List<Lookup> lookups = new ArrayList<>();
                group.layout()
                        .lookups()
                        .forEach((source, columns) -> lookups.add(lookUp(source, columns, group, candidates)));
                LaidOutList.Result laidOut = new LaidOutList(
                                engine,
                                release,
                                group,
                                candidates,
                                release.recipients().in(group),
                                lookups)
                        .write(ownSeeds, scratch);
                laidOut.warnings().forEach(findings::warn);
                files.addAll(laidOut.files());
            });
        }
        Preconditions.checkState(
                files.stream().mapToLong(file -> file.count() - file.seeds()).sum() == release.remaining(),
                "The layout of release %s lost or repeated customers",
                release.id());
        return new OutgoingList(
                files, subject, FileGroup.keepsOffersApart(release.frozen().campaign()));
    }

    /** Reads a source that supplies columns of the export file, such as addresses, and leaves out the recipients who have no row in it. */
    private Lookup lookUp(String source, List<String> columns, FileGroup group, Candidates candidates) {
        Recipients recipients = release.recipients().in(group);
        Lookup lookup = Lookup.read(engine, source, columns, candidates, recipients);
        long count = lookup.wanted();
        long missing = count - lookup.found();
        long blank = lookup.blank();
        if (blank > 0) {
            findings.warn(formatted(
                    "For %,d customer(s) on the list, source %s has no value in %s.",
                    blank, source, Names.list(columns)));
        }
        FeedPolicy.Use use = missing == 0 ? FeedPolicy.Use.COMPLETE_LOOKUP : FeedPolicy.Use.INCOMPLETE_LOOKUP;
        new FeedCheck(source, Ref.source(source), use, new FeedSizes(engine), findings).checkSize(lookup.size());
        if (missing > 0) {
            if (FeedPolicy.lacksRecipients(missing, count)) {
                findings.block(
                        source,
                        formatted(
                                "Source %s, which the layout reads, has no row for %,d of the list's %,d customers."
                                        + " Check the source's key. If the source is being loaded, wait for the load"
                                        + " to end. Going on leaves these customers out of this release for good.",
                                source, missing, count));
            }
            findings.throwIfBlocked();
            DecisionTable decisions = DecisionFileWriter.writeAll(
                    lookup.missingAmong(engine.folder(), candidates.layout(), recipients),
                    missing,
                    engine.folder(),
                    withheldDirectory,
                    release.subject(),
                    release.subject().label(Decision.Outcome.WITHHELD, "no row in source " + source, null));
            withhold(decisions, source);
        }
        return lookup;
    }

    private void withhold(DecisionTable decisions, @Nullable String missingFrom) {
        release = release.with(
                new Withholding(decisions, missingFrom, engine.catalog().now()));
    }

    private String checksumAsCsv(OutgoingList list) {
        Release.Frozen frozen = release.frozen();
        boolean asFrozen = release.remaining() == release.count() && seeds.isEmpty() && !frozen.isOfFirstVersion();
        return asFrozen
                ? frozen.checksum()
                : Digest.of(list.joined().rows(), engine.folder()).checksum();
    }

    /** Records the export, publishes the list and records the result. A database destination calls this again after a transient error. */
    private void handOver(Written written, Receipt receipt, Runnable publish) {
        Handover handover = written.handover();
        Exports.Started started =
                attempt.commit(() -> rules.covers(ExportRules.of(exporter, order)), () -> record(written, receipt));
        try {
            started.lease().holdDuring(publish);
        } catch (RuntimeException e) {
            exporter.settle(started.export(), requireNonNull(handover).statusAfter(e), order.journal());
            rules = ExportRules.of(exporter, order);
            throw e;
        }
        if (handover != null) {
            exporter.settle(started.export(), Export.Status.DONE, order.journal());
        }
    }

    private Exports.Started record(Written written, Receipt receipt) {
        List<Withholding> all = release.withholdings();
        List<Withholding> added = all.subList(rules.release().withholdings().size(), all.size());
        exporter.releases().changes().startExport(release.id(), added);
        new FeedSizes(engine).record(findings);
        Export.Sent sent =
                new Export.Sent(all.size(), release.bounces().size(), written, order.allowed(), rules.layoutVersions());
        String detail = receipt.detail(order.destination(), order.allowed());
        Export.Facts facts = new Export.Facts(written.destination(), receipt.count(), receipt.checksum(), detail, sent);
        Exports.Started started = engine.exports().start(release.ref(), order.actor(), rules.day(), facts);
        order.journal().accept(started.export());
        if (written.handover() == null) {
            // A download's first byte may leave as soon as this transaction ends.
            exporter.settle(started.export(), Export.Status.DONE, order.journal());
        }
        return started;
    }
}
