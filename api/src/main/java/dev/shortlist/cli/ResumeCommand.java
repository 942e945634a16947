package dev.shortlist.cli;

import dev.shortlist.run.store.Run;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "resume",
        sortOptions = false,
        description = "Finish a run that failed or was interrupted, reading only what is left.",
        footerHeading = "%nExamples:%n",
        footer = {"  shortlist resume 12", "  shortlist resume 12 --allow-shrink --top 30%% --out top.csv"})
final class ResumeCommand extends Subcommand {
    @Parameters(paramLabel = "RUN", description = "The run's number.")
    private String id;

    @Mixin
    private CheckOptions checks;

    @Mixin
    private ListOptions list;

    @Override
    public Integer call() {
        Run run = engine().runs().get(id);
        return list.delivery(run.spec().source(), engine().sources())
                .deliver(main(), progress -> main().services().runs().resume(CALLER, run.id(), checks::over, progress));
    }
}
