package dev.shortlist.cli;

import static dev.shortlist.Texts.formatted;
import static dev.shortlist.display.Numbers.count;
import static dev.shortlist.display.Numbers.format;
import static dev.shortlist.display.Numbers.money;
import static dev.shortlist.display.Numbers.percent;
import static dev.shortlist.display.Numbers.score;
import static dev.shortlist.display.Sentences.ifAny;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import dev.shortlist.Names;
import dev.shortlist.campaign.measure.Curves;
import dev.shortlist.campaign.measure.Evaluation;
import dev.shortlist.campaign.measure.HoldoutReport;
import dev.shortlist.campaign.measure.Measurements;
import dev.shortlist.campaign.measure.OfferReport;
import dev.shortlist.campaign.measure.OutcomeCounts;
import dev.shortlist.campaign.measure.Payoff;
import dev.shortlist.campaign.measure.Report;
import dev.shortlist.campaign.measure.RunFigures;
import dev.shortlist.display.Arms;
import dev.shortlist.display.Grid;
import dev.shortlist.display.Grids;
import dev.shortlist.display.OfferGrids;
import dev.shortlist.display.PayoffGrids;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Formats an evaluation or a report as text for the terminal. */
final class MeasurementText {
    /** Which table of an evaluation to show. */
    enum Unit {
        DECILE,
        PERCENTILE
    }

    private MeasurementText() {}

    static String of(Measurements.Stored<?> stored) {
        if (stored.found() instanceof Evaluation evaluation) {
            return evaluation(stored.id(), evaluation, Unit.DECILE);
        }
        return stored.found() instanceof Report report
                ? report(stored.id(), report)
                : holdout(stored.id(), (HoldoutReport) stored.found());
    }

    static String evaluation(long id, Evaluation evaluation, Unit unit) {
        RunFigures figures = evaluation.figures();
        StringBuilder text = new StringBuilder("Evaluation " + id + ", against source "
                + evaluation.outcomes().source() + "\n"
                + (evaluation.window() == null ? "" : evaluation.window().sentence() + "\n") + run(figures, unit));
        RunFigures against = evaluation.against();
        if (against != null) {
            Evaluation.Overlap overlap = requireNonNull(evaluation.overlap());
            text.append('\n')
                    .append(run(against, unit))
                    .append(formatted(
                            "%nTheir top %s lists share %,d customers (%s). Run %d's list has %,d responders, and run %d's has %,d.%n",
                            overlap.top(),
                            overlap.both(),
                            percent(overlap.share()),
                            figures.run(),
                            overlap.responders(),
                            against.run(),
                            overlap.respondersAgainst()));
        }
        if (figures.trial() != null) {
            List<Curves.QiniPoint> qini = requireNonNull(figures.curves().qini());
            String end = format(qini.get(qini.size() - 1).qini(), "%,.3f");
            text.append("\n" + arms(Arms.of(figures.trial())) + "The Qini curve ends at " + end + " responders.\n");
        }
        return text + unmatched(evaluation.outcomes()) + CampaignText.warnings(evaluation.warnings());
    }

    private static String report(long id, Report report) {
        return "Report " + id + " on release " + report.release() + " of " + report.campaign() + ": source "
                + report.outcomes().source() + " from " + report.period().from() + " to "
                + report.period().to() + "\n"
                + arms(Arms.of(report))
                + payoff(report.payoff(), report.period().valueColumn()) + offers(report.offers())
                + unmatched(report.outcomes())
                + CampaignText.warnings(report.warnings());
    }

    private static String holdout(long id, HoldoutReport report) {
        return "Holdout report " + id + " on segment " + report.segment() + ": source "
                + report.outcomes().source() + " from " + report.period().from() + " to "
                + report.period().to() + ", with "
                + Joiner.on(" and then ").join(report.shares()) + " held out\n"
                + arms(Arms.of(report))
                + (report.releases().isEmpty() ? "" : "\n" + TextTable.of(PayoffGrids.releases(report.releases())))
                + payoff(report.payoff(), report.period().valueColumn())
                + unmatched(report.outcomes()) + CampaignText.warnings(report.warnings());
    }

    private static String payoff(@Nullable Payoff payoff, @Nullable String valueColumn) {
        return payoff == null
                ? ""
                : (payoff.incrementalMargin() == null ? "" : "\n" + TextTable.of(PayoffGrids.estimates(payoff)))
                        + PayoffGrids.assumptions(payoff, valueColumn) + "\n";
    }

    private static String offers(@Nullable List<OfferReport> offers) {
        return offers == null
                ? ""
                : "\n" + TextTable.of(OfferGrids.profits(offers))
                        + offers.stream()
                                .map(offer -> "\nOffer " + offer.offer() + "\n" + arms(Arms.of(offer)))
                                .collect(joining());
    }

    private static String run(RunFigures figures, Unit unit) {
        Curves curves = figures.curves();
        Grid bins = unit == Unit.DECILE
                ? Grids.bins("decile", figures.deciles())
                : Grids.bins("percentile", requireNonNull(curves.percentiles()));
        String separation = curves.auc() == null
                ? ""
                : ". AUC " + format(curves.auc(), "%.4f") + ", KS " + format(curves.ks(), "%.4f");
        return formatted(
                "Run %d with %s: %,d of %,d responded (%s)%s%n%s%s",
                figures.run(),
                Names.shorten(figures.model()),
                figures.totals().responders(),
                figures.totals().customers(),
                percent(figures.totals().responseRate()),
                separation,
                TextTable.of(bins),
                bestDepth(curves));
    }

    private static String bestDepth(Curves curves) {
        Curves.Point best = curves.bestDepth();
        if (best == null) {
            return "";
        }
        return best.customers() == 0
                ? "No list size is profitable: contacts cost more than they earn.\n"
                : "The best depth is the top " + percent(best.through().depth()) + ": " + count(best.customers())
                        + " customers, down to a score of "
                        + score(requireNonNull(best.cutoff()).score())
                        + ("incremental".equals(curves.profitBasis())
                                ? ", for an incremental profit of "
                                : ", for a profit of ")
                        + money(best.through().profit()) + ".\n";
    }

    private static String arms(Arms arms) {
        TextTable effects =
                new TextTable(List.of("cell", "against the " + arms.controlName(), "estimate", "95% from", "to"));
        arms.cells().forEach((name, cell) -> {
            for (List<String> row : Arms.effects(name, cell).rows()) {
                effects.add(Stream.concat(Stream.of(name), row.stream()).toArray());
            }
        });
        return TextTable.of(arms.responses()) + (arms.hasUplift() ? "\n" + effects : "") + arms.summary() + "\n";
    }

    private static String unmatched(OutcomeCounts outcomes) {
        String examples =
                outcomes.unmatchedExamples().stream().map(Names::quote).collect(joining(" and "));
        String ofKeys = " of the " + count(outcomes.keys()) + " keys in the outcomes";
        return ifAny("", outcomes.unmatched(), ofKeys + " match nobody here, such as " + examples + ".\n")
                + ifAny("", outcomes.rowsWithoutKey(), " rows of the outcomes have no key.\n");
    }
}
