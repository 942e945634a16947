package dev.shortlist.cli;

import static dev.shortlist.Texts.formatted;
import static dev.shortlist.display.Numbers.count;
import static dev.shortlist.display.Numbers.money;
import static dev.shortlist.display.Sentences.ifAny;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.shortlist.Names;
import dev.shortlist.campaign.history.Approval;
import dev.shortlist.campaign.history.OfferPlan;
import dev.shortlist.campaign.history.SelectionSummary;
import dev.shortlist.campaign.history.Waterfall;
import dev.shortlist.display.Grids;
import dev.shortlist.display.OfferGrids;
import dev.shortlist.display.Sentences;
import dev.shortlist.service.PreviewView;
import dev.shortlist.service.ReleaseView;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Formats a preview or a release as text for the terminal. */
final class CampaignText {
    private static final int MAX_GROUPS = 30;

    private CampaignText() {}

    static String of(PreviewView preview) {
        return "Preview" + totals(preview.summary()) + "To release only this: --preview " + preview.fingerprint() + "\n"
                + detectable(preview.power())
                + warnings(preview.summary().totals().warnings());
    }

    static String of(ReleaseView release) {
        return "Release " + release.release() + (release.revision() > 1 ? ", revision " + release.revision() + "," : "")
                + (release.isCancelled() || release.isPending() ? " (" + release.status() + ")" : "")
                + totals(release.summary())
                + ifAny("", release.withheld(), " have been withheld from exports.\n")
                + ifAny("", release.undelivered(), " were undelivered.\n")
                + approval(release)
                + warnings(release.summary().totals().warnings());
    }

    private static String approval(ReleaseView release) {
        Approval approval = release.approval();
        if (release.isPending()) {
            return "It waits for someone other than " + Names.quote(String.valueOf(release.author()))
                    + " to approve it. They start with: shortlist review " + release.release() + "\n";
        } else if (approval == null || approval.by() == null) {
            return "";
        }
        String at =
                requireNonNull(approval.at()).truncatedTo(ChronoUnit.SECONDS).toString();
        return Sentences.decision(approval, Names.quote(approval.by()), at).replaceAll("\\p{Cc}", " ") + "\n";
    }

    static String warnings(List<String> warnings) {
        return warnings.stream().map(warning -> "Warning: " + warning + "\n").collect(joining());
    }

    private static String totals(SelectionSummary summary) {
        Waterfall totals = summary.totals();
        TextTable table = new TextTable(List.of("step", "removed", "remaining", ""));
        table.add(summary.start(), null, totals.scored(), null);
        totals.steps().forEach(step -> table.add(step.step(), step.removed(), step.remaining(), notes(step)));
        String cells = totals.cells().entrySet().stream()
                .map(cell ->
                        count(cell.getValue()) + " " + (totals.cells().size() > 1 ? "in cell " : "") + cell.getKey())
                .collect(joining(", "));
        return " of " + summary.campaign() + " for " + summary.date()
                + (totals.plan() != null ? "" : ", from run " + summary.run() + " with " + summary.modelTitle()) + "\n"
                + table
                + "Selected " + count(totals.selected()) + ": " + cells
                + ifAny(", ", totals.control(), " control") + "."
                + (totals.cutoff() == null ? "" : " " + RunText.cutoff(totals.cutoff(), requireNonNull(totals.ties())))
                + "\n"
                + (totals.spend() == null ? "" : "The contacts cost " + money(totals.spend()) + ".\n") + groups(totals)
                + offers(totals.plan());
    }

    private static String offers(@Nullable OfferPlan plan) {
        return plan == null
                ? ""
                : Stream.of(OfferGrids.offers(plan), OfferGrids.exclusions(plan), OfferGrids.limits(plan))
                                .filter(grid -> !grid.rows().isEmpty())
                                .map(grid -> TextTable.of(grid).toString())
                                .collect(joining("\n"))
                        + OfferGrids.verdict(plan) + "\n";
    }

    private static String notes(Waterfall.Step step) {
        String unknown = ifAny("", step.unknown(), " could not be judged");
        return unknown + ifAny(unknown.isEmpty() ? "" : ", ", step.loose(), " by a loose match of their keys");
    }

    private static String groups(Waterfall totals) {
        if (totals.groups() == null) {
            return "";
        }
        long more = requireNonNull(totals.groupCount()) - MAX_GROUPS;
        return TextTable.of(
                        Grids.groups(totals.groups().stream().limit(MAX_GROUPS).toList()))
                + (more > 0 ? "  and " + count(more) + " smaller groups\n" : "");
    }

    private static String detectable(PreviewView.@Nullable Power power) {
        if (power == null) {
            return "";
        }
        return power.detectableUplift() == null
                ? "No uplift can be detected: it takes more contacted customers or a larger control.\n"
                : formatted(
                        "At a response rate of %s, this control can detect an uplift of %.2f points or more.%n",
                        power.expectedRate(), 100 * power.detectableUplift());
    }
}
