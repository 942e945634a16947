package dev.shortlist.cli;

import dev.shortlist.service.PreviewView;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "preview",
        description = "Show what each rule of a campaign removes. No release is made.",
        footer = "  shortlist preview bakery-offer --date 2027-01-15 --expected-rate 2%%")
final class PreviewCommand extends Subcommand {
    @Parameters(paramLabel = "CAMPAIGN", description = "The campaign's name.")
    private String campaign;

    @Option(
            names = "--date",
            paramLabel = "DATE",
            description = "The send date, which the contact cap needs. Default: today.")
    @Nullable
    String date;

    @Option(
            names = "--expected-rate",
            paramLabel = "PERCENT",
            description = "The response rate that you expect, to learn how small an uplift the control could detect.")
    @Nullable
    String expectedRate;

    @Override
    public Integer call() {
        PreviewView preview = existingServicesWithSpark()
                .campaigns()
                .preview(CALLER, campaign, requests().preview(campaign, flags("date", "expected_rate")))
                .get();
        return print(preview, () -> CampaignText.of(preview));
    }
}
