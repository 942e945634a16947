package dev.shortlist.cli;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.Message;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.json.Json;
import dev.shortlist.service.ReleaseRequest;
import dev.shortlist.service.ReleaseView;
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
            "  shortlist release bakery-offer --date 2027-01-15 --revise --out-table crm:offer"
        })
final class ReleaseCommand extends Subcommand {
    /** @param created whether this command created the release; null if the command only exported it */
    record Output(
            @JsonUnwrapped ReleaseView release,
            @Nullable Boolean created,
            @JsonUnwrapped Destinations.@Nullable Sent written) {}

    static final String ALLOW = "Go ahead once, although this feed or run failed a check. The error gives the name.";

    @Parameters(paramLabel = "CAMPAIGN")
    private String campaign;

    @Option(names = "--date", paramLabel = "DATE", order = 1, description = "The send date. Default: today.")
    private @Nullable String date;

    @Option(
            names = "--revise",
            order = 2,
            description = "Replace the release for this date, which must not have been sent.")
    private boolean revise;

    @Option(
            names = "--confirm",
            order = 2,
            description = "With --revise: confirm that the replaced release was exported but never sent.")
    private boolean confirm;

    @Option(names = "--allow", paramLabel = "NAME", order = 3, description = ALLOW)
    private List<String> allow = new ArrayList<>();

    @Option(
            names = "--preview",
            paramLabel = "FINGERPRINT",
            order = 4,
            description = "Release only the rules and the run that this preview showed.")
    private @Nullable String preview;

    @Option(
            names = "--score",
            order = 5,
            description = "First score what the campaign needs, unless this date already has a release.")
    private boolean score;

    @Mixin
    private CheckOptions checks;

    @Mixin
    private OutOptions out;

    @Override
    public Integer call() {
        main().requireWorkspace();
        main().warmUp();
        ReleaseRequest request = requests()
                .release(
                        campaign,
                        checks.addTo(Json.object())
                                .put("date", date)
                                .put("revise", revise)
                                .put("confirm", confirm)
                                .put("preview", preview)
                                .put("score", score)
                                .set("allow", Json.tree(allow)));
        Destinations destinations;
        Releaser.Released released;
        try (ProgressBar bar = new ProgressBar(main().err())) {
            Supplier<Releaser.Released> work = main().services().releases().order(CALLER, request, bar::show);
            destinations = out.destinations(engine(), List.of());
            released = work.get();
        }
        ReleaseView release = ReleaseView.of(CALLER, released.release());
        Destinations.Sent written = destinations.isEmpty() || release.isPending()
                ? null
                : destinations.sent(main().services().exports().export(CALLER, released, allow, destinations.all()));
        main().print(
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
