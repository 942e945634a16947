package dev.shortlist.cli;

import static java.util.Objects.requireNonNull;

import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.profile.AudienceProfile;
import dev.shortlist.json.Fields;
import dev.shortlist.request.Requests;
import dev.shortlist.service.CustomerService;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "profile",
        description =
                "Show how the top of a run, or a release's audience, differs from the rest, and which inputs drive the scores.",
        footer = {"  shortlist profile 12 --top 10%%", "  shortlist profile --release 3"})
final class ProfileCommand extends Subcommand {
    @Parameters(paramLabel = "RUN", arity = "0..1", description = "The run's number.")
    private @Nullable String run;

    @Option(names = "--top", paramLabel = "10%|5000", description = "Default: 10%%.")
    private @Nullable String top;

    @Option(names = "--release", paramLabel = "NUMBER", description = "In place of a run and its top.")
    private @Nullable String release;

    @Override
    public Integer call() {
        if (release == null ? run == null : run != null || top != null) {
            throw ShortlistException.invalid("Profile either a run and its --top, or a --release.");
        }
        CustomerService customers = existingServicesWithSpark().customers();
        AudienceProfile profile = (release != null
                        ? customers.profileOfRelease(CALLER, release)
                        : customers.profileOfTop(
                                CALLER, requireNonNull(run), Fields.read(flags("top"), "The profile", Requests::top)))
                .get();
        return print(profile, () -> ReasonsText.of(profile));
    }
}
