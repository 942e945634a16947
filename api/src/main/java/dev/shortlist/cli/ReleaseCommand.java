package dev.shortlist.cli;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.Message;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.service.ReleaseRequest;
import dev.shortlist.service.ReleaseView;
import dev.shortlist.service.Services;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "release",
        abbreviateSynopsis = true,
        description = "Freeze a campaign's audience for a send date. Asking again gives the same release.",
        footer = {
            "  shortlist release bakery-offer --date 2027-01-15 --out offer.csv",
            "  shortlist release bakery-offer --score --out outbox/offer.csv",
            "  shortlist release bakery-offer --revise --out-table crm:offer"
        })
final class ReleaseCommand extends Subcommand {
    /** @param created whether this command created the release; null if the command only exported it */
    record Output(
            @JsonUnwrapped ReleaseView release,
            @Nullable Boolean created,
            @JsonUnwrapped Destinations.@Nullable Sent written) {}

    static final String ALLOW = "Go ahead once, although this feed or run failed a check. The error gives the name.";

    @Parameters(paramLabel = "CAMPAIGN", description = "The campaign's name.")
    private String campaign;

    @Option(names = "--date", paramLabel = "DATE", description = "The send date. Default: today.")
    @Nullable
    String date;

    @Option(names = "--revise", description = "Replace the release for this date, which must not have been sent.")
    boolean revise;

    @Option(
            names = "--confirm",
            description = "With --revise: confirm that the replaced release was exported but never sent.")
    boolean confirm;

    @Option(names = "--allow", paramLabel = "NAME", description = ALLOW)
    private List<String> allow = new ArrayList<>();

    @Option(
            names = "--preview",
            paramLabel = "FINGERPRINT",
            description = "Release only the rules and the run that this preview showed.")
    @Nullable
    String preview;

    @Option(
            names = "--score",
            description = "First score what the campaign needs, unless this date already has a release.")
    boolean score;

    @Mixin
    CheckOptions checks;

    @Mixin
    private OutOptions out;

    @Override
    public Integer call() {
        Services services = existingServicesWithSpark();
        ReleaseRequest request = requests()
                .release(
                        campaign,
                        flags("max_rejects", "allow_shrink", "date", "revise", "confirm", "preview", "score", "allow"));
        Destinations destinations;
        Releaser.Released released;
        try (ProgressBar bar = new ProgressBar(main().err())) {
            Supplier<Releaser.Released> work = services.releases().order(CALLER, request, bar::show);
            destinations = out.destinations(engine(), OutOptions.Rows.RELEASE, List.of());
            released = work.get();
        }
        ReleaseView release = ReleaseView.of(CALLER, released.release());
        Destinations.Sent written = destinations.isEmpty() || release.isPending()
                ? null
                : destinations.sent(services.exports().export(CALLER, released, allow, destinations.all()));
        print(
                new Output(release, released.created(), written),
                () -> (released.created() ? "" : "This release was made before.\n")
                        + CampaignText.of(release)
                        + (written == null ? "" : written.text()));
        return destinations.isEmpty() || written != null
                ? 0
                : main().complain(
                                Message.of("Release " + release.release()
                                        + " is pending, so its list was not written. Once someone else has approved it: shortlist export "
                                        + release.release() + " --out PLACE"),
                                true);
    }
}
