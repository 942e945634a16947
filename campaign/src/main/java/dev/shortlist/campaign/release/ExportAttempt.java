package dev.shortlist.campaign.release;

import static java.util.Objects.requireNonNullElseGet;

import com.google.common.base.Preconditions;
import dev.shortlist.Names;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.definition.Layout;
import dev.shortlist.campaign.eligibility.ConsentRetest;
import dev.shortlist.campaign.eligibility.Eligibility;
import dev.shortlist.campaign.eligibility.FeedSizes;
import dev.shortlist.campaign.eligibility.Findings;
import dev.shortlist.campaign.history.Bounces;
import dev.shortlist.campaign.history.Decision;
import dev.shortlist.campaign.history.DecisionFileWriter;
import dev.shortlist.campaign.history.DecisionTable;
import dev.shortlist.campaign.history.Recipients;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.layout.LaidOutList;
import dev.shortlist.campaign.layout.Lookup;
import dev.shortlist.catalog.Ref;
import dev.shortlist.commit.Attempt;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.export.Destination;
import dev.shortlist.export.ListFile;
import dev.shortlist.export.Manifest;
import dev.shortlist.export.OutgoingList;
import dev.shortlist.export.Written;
import dev.shortlist.storage.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * One try at an export: withhold, lay out, write, commit, and let the list be seen. It is worked out with no lock held,
 * and commits only if the release is still as it was.
 */
final class ExportAttempt {
    /** A source of the layout looks half loaded if it lacks more than one recipient in so many, and also more than so many. */
    private static final int MISSING_DIVISOR = 5;

    private static final int MISSING_KEYS = 10;

    /** Or if it lacks any, and has lost more than this share of its rows. */
    private static final int MOST_LOSS_PERCENT = 5;

    private final Exporter exporter;
    private final ScoringEngine engine;
    private final Release release;
    private final Findings findings;
    private final String withheldDirectory;
    private final String scratch;
    private final List<Releases.LeftOut> withheld = new ArrayList<>();
    private Recipients recipients;
    private final Attempt attempt;

    ExportAttempt(Exporter exporter, Attempt attempt, Release release, Findings findings) {
        this.attempt = attempt;
        this.exporter = exporter;
        engine = exporter.engine();
        this.release = release;
        this.findings = findings;
        withheldDirectory = attempt.output(release.frozen().directory() + "/withheld-");
        scratch = attempt.scratch(release.frozen().directory() + "/export-");
        recipients = release.recipients();
    }

    Receipt run(Exporter.Consent consent, Destination destination, Consumer<Receipt> leaving) {
        if (consent == Exporter.Consent.RETEST
                && !release.allConsents(exporter.campaigns()).isEmpty()) {
            withholdOptOuts();
        }
        OutgoingList list = list();
        List<Receipt> receipts = new ArrayList<>();
        destination.write(list, written -> {
            Receipt receipt = receipt(list, written);
            receipts.add(attempt.commit(() -> exporter.releases().noteExport(release, withheld), () -> {
                new FeedSizes(engine).record(findings);
                leaving.accept(receipt);
                return receipt;
            }));
        });
        return receipts.get(0);
    }

    private void withholdOptOuts() {
        try (Candidates candidates = ReleaseCandidates.of(engine, release)) {
            ConsentRetest retest = ConsentRetest.of(
                    new Eligibility(engine, exporter.releases(), findings, Map.of()),
                    release,
                    exporter.campaigns(),
                    candidates);
            findings.throwIfBlocked();
            if (retest.count() > 0) {
                withhold(
                        new DecisionTableWriter(engine.folder(), withheldDirectory, release.subject())
                                .writeWithheld(retest, candidates),
                        null);
            }
        }
    }

    private OutgoingList list() {
        Manifest.Subject subject = new Manifest.Subject(release.campaign(), release.id(), release.date());
        Audience audience = new Audience(release.candidates(engine), recipients);
        Layout layout = release.frozen().campaign().layout();
        if (layout == null) {
            return OutgoingList.of(audience, count(), subject);
        }
        List<Lookup> lookups = new ArrayList<>();
        layout.lookups().forEach((source, columns) -> lookups.add(lookUp(source, columns)));
        LaidOutList.Result laidOut = new LaidOutList(
                        engine,
                        release,
                        audience.fields().stream().map(Field::name).toList(),
                        lookups)
                .write(recipientRows(), subject, scratch);
        laidOut.warnings().forEach(findings::warn);
        ListFile all = laidOut.list().joined();
        Preconditions.checkState(
                all.count() - all.seeds() == count(),
                "The layout of release %s lost or repeated customers",
                release.id());
        return laidOut.list();
    }

    /** Withholds those who have no row in the source. */
    private Lookup lookUp(String source, List<String> columns) {
        Lookup lookup = Lookup.read(engine, source, columns, release.entity(), recipientRows(), scratch);
        long missing = count() - lookup.rows().count();
        long blank = lookup.countBlank(engine);
        if (blank > 0) {
            findings.warn(String.format(
                    Locale.ROOT,
                    "For %,d of the list, source %s has nothing under %s.",
                    blank,
                    source,
                    Names.list(columns)));
        }
        // A source that has all of this list may be of any size.
        new FeedSizes(engine)
                .checkLoss(Ref.source(source), lookup.size(), missing == 0 ? 100 : MOST_LOSS_PERCENT, findings);
        if (missing > 0) {
            if (missing == count() || (missing > MISSING_KEYS && MISSING_DIVISOR * missing > count())) {
                findings.block(
                        source,
                        String.format(
                                Locale.ROOT,
                                "Source %s, which the layout reads, has no row for %,d of the list's %,d customers. Check its key; and if it is being loaded, wait for that: going on leaves them out of this release for good.",
                                source,
                                missing,
                                count()));
            }
            findings.throwIfBlocked();
            DecisionFileWriter.Subject subject = release.subject();
            withhold(
                    DecisionFileWriter.writeAll(
                            lookup.missingAmong(recipientRows(), engine),
                            engine.folder(),
                            withheldDirectory,
                            subject.key(),
                            subject.label(Decision.Outcome.WITHHELD, "no row in source " + source, null)),
                    source);
        }
        return lookup;
    }

    private void withhold(DecisionTable decisions, @Nullable String missingFrom) {
        withheld.add(new Releases.LeftOut(decisions, missingFrom));
        recipients = recipients.without(decisions);
    }

    private Dataset<Row> recipientRows() {
        return recipients.dataset(engine.spark().session(), engine.folder());
    }

    private long count() {
        return release.count()
                - countWithheld(each -> true)
                - undelivered()
                - release.frozen().erased();
    }

    /** By this export and by earlier ones. */
    private long countWithheld(Predicate<Releases.LeftOut> counts) {
        return Stream.concat(
                        release.withholdings().stream()
                                .map(earlier -> new Releases.LeftOut(earlier.decisions(), earlier.missingFrom())),
                        withheld.stream())
                .filter(counts)
                .mapToLong(each -> each.decisions().count())
                .sum();
    }

    private long undelivered() {
        return release.bounces().stream().mapToLong(Bounces::notWithheld).sum();
    }

    private Receipt receipt(OutgoingList list, Written written) {
        return new Receipt(
                count(),
                countWithheld(each -> true),
                countWithheld(each -> each.missingFrom() != null),
                undelivered(),
                release.frozen().erased(),
                list.joined().seeds(),
                requireNonNullElseGet(written.checksum(), () -> checksumAsCsv(list)),
                written.guardedCells(),
                written.files(),
                findings.warnings());
    }

    private String checksumAsCsv(OutgoingList list) {
        Release.Frozen frozen = release.frozen();
        boolean asFrozen =
                count() == release.count() && frozen.campaign().layout() == null && !frozen.isOfFirstVersion();
        return asFrozen
                ? frozen.checksum()
                : Digest.of(list.joined().rows(), engine.folder()).checksum();
    }
}
