package dev.shortlist.cli;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.json.Json;
import dev.shortlist.service.ReleaseService;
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
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Freeze a campaign's audience for a send date. Asking again gives the same release.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  shortlist release bakery-offer --date 2027-01-15 --out offer.csv",
            "  shortlist release bakery-offer --date 2027-01-15 --revise --out-table crm:offer"
        })
final class ReleaseCommand extends Subcommand {
    /** @param created null where the release was only exported */
    record Output(
            @JsonUnwrapped ReleaseView release,
            @Nullable Boolean created,
            @JsonUnwrapped Destinations.@Nullable Written written) {}

    static final String ALLOW = "Go on, this once, though this feed or run looks broken. The refusal gives the name.";

    @Parameters(paramLabel = "CAMPAIGN")
    private String campaign;

    @Option(names = "--date", paramLabel = "DATE", order = 1, description = "The send date. Default: today, in UTC.")
    private @Nullable String date;

    @Option(
            names = "--revise",
            order = 2,
            description = "Replace the release for this date, which must not have been sent.")
    private boolean revise;

    @Option(names = "--allow", paramLabel = "NAME", order = 3, description = ALLOW)
    private List<String> allow = new ArrayList<>();

    @Option(
            names = "--preview",
            paramLabel = "FINGERPRINT",
            order = 4,
            description = "Release only the rules and the run that this preview showed.")
    private @Nullable String preview;

    @Mixin
    private OutOptions out;

    @Override
    public Integer call() {
        main().requireWorkspace();
        main().warmUp();
        ReleaseService releases = main().services().releases();
        Supplier<Releaser.Released> work = releases.order(
                CALLER,
                requests()
                        .release(
                                campaign,
                                Json.object()
                                        .put("date", date)
                                        .put("revise", revise)
                                        .put("preview", preview)
                                        .set("allow", Json.tree(allow))));
        Destinations destinations = out.destinations(engine().sources(), List.of());
        Releaser.Released released = work.get();
        ReleaseView release = ReleaseView.of(CALLER, released.release());
        Destinations.Written written = destinations.isEmpty()
                ? null
                : destinations.write(releases.export(CALLER, released, allow, destinations.toString()));
        return main().print(
                        new Output(release, released.created(), written),
                        () -> (released.created() ? "" : "This release was made before.\n")
                                + CampaignText.of(release)
                                + (written == null ? "" : written.text()));
    }
}
