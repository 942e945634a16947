package dev.shortlist.cli;

import dev.shortlist.json.Json;
import dev.shortlist.service.PreviewRequest;
import dev.shortlist.service.PreviewView;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "preview",
        description = "Show what each rule of a campaign removes. Nothing is stored.",
        footer = "  shortlist preview bakery-offer --date 2027-01-15 --expected-rate 2%%")
final class PreviewCommand extends Subcommand {
    @Parameters(paramLabel = "CAMPAIGN")
    private String campaign;

    @Option(
            names = "--date",
            paramLabel = "DATE",
            description = "The send date, which the contact cap needs. Default: today.")
    private @Nullable String date;

    @Option(
            names = "--expected-rate",
            paramLabel = "PERCENT",
            description = "The response rate that you expect, to learn how small an uplift the control could detect.")
    private @Nullable String expectedRate;

    @Override
    public Integer call() {
        main().requireWorkspace();
        main().warmUp();
        PreviewRequest request =
                requests().preview(campaign, Json.object().put("date", date).put("expected_rate", expectedRate));
        PreviewView preview =
                main().services().campaigns().preview(CALLER, campaign, request).get();
        return main().print(preview, () -> CampaignText.of(preview));
    }
}
