package dev.shortlist.cli;

import static dev.shortlist.Texts.formatted;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.shortlist.Names;
import dev.shortlist.campaign.release.Review;
import dev.shortlist.display.Numbers;
import dev.shortlist.json.Json;
import dev.shortlist.service.ApprovalService;
import dev.shortlist.service.ReleaseView;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "review",
        description =
                "Show what an approver needs: a release's rules, waterfall and spend, a sample, and what has changed since the last one.",
        footer = "  shortlist review 3")
final class ReviewCommand extends Subcommand {
    @Parameters(paramLabel = "RELEASE", description = "The release's number.")
    private String id;

    @Override
    public Integer call() {
        ApprovalService.ReviewView view =
                existingServicesWithSpark().approvals().review(CALLER, id).get();
        return print(view, () -> text(view.release(), view.review()));
    }

    private static String text(ReleaseView release, Review review) {

        return CampaignText.of(release) + "\nThe campaign's rules\n"
                + Json.yaml(release.definition()).indent(2) + "\nThe workspace's settings\n"
                + Json.yaml(review.settings()).indent(2)
                + "\nA sample\n" + table(review.sample())
                + review.files().byHeading().entrySet().stream()
                        .map(file -> "\n" + file.getKey() + ", with "
                                + file.getValue().seeds() + " seed rows\n"
                                + table(file.getValue().sample())
                                + CampaignText.warnings(file.getValue().warnings()))
                        .collect(joining())
                + "\n" + changes(release, review.changes())
                + (release.isPending()
                        ? "\nTo approve this very list: shortlist approve " + release.release() + " --checksum "
                                + release.checksum()
                        : "");
    }

    private static String table(Review.Sample sample) {
        TextTable table =
                new TextTable(sample.columns().stream().map(Names::shorten).toList());
        sample.rows().forEach(row -> table.add(row.toArray()));
        return table.toString();
    }

    private static String changes(ReleaseView release, Review.@Nullable Changes changes) {
        if (changes == null) {
            return "The campaign has no earlier release to compare with.\n";
        }
        TextTable figures = new TextTable(List.of("", "before", "now"));
        changes.steps().forEach(step -> figures.add("removed by " + step.step(), step.before(), step.now()));
        figures.add("to contact", changes.countBefore(), release.count());
        Number spend = release.summary().totals().spend();
        if (changes.spendBefore() != null || spend != null) {
            figures.add("spend", Numbers.money(changes.spendBefore()), Numbers.money(spend));
        }
        return formatted(
                        "Since release %d for %s, %,d of the selected are new, %,d are the same, and %,d are gone.%n%s",
                        changes.since(), changes.date(), changes.entered(), changes.stayed(), changes.left(), figures)
                + (changes.rules().isEmpty()
                        ? "No rule and no model has changed.\n"
                        : changes.rules().stream()
                                .map(rule -> "Changed " + rule.key() + "\n  from "
                                        + requireNonNullElse(rule.before(), "nothing") + "\n  to   "
                                        + requireNonNullElse(rule.after(), "nothing") + "\n")
                                .collect(joining()));
    }
}
