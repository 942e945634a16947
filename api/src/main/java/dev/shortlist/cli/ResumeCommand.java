package dev.shortlist.cli;

import dev.shortlist.run.store.Run;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "resume",
        description = "Finish a run that failed or was interrupted, reading only what is left.",
        footer = {"  shortlist resume 12", "  shortlist resume 12 --allow-shrink --top 30%% --out top.csv"})
final class ResumeCommand extends Subcommand {
    @Parameters(
            paramLabel = "RUN",
            arity = "1..*",
            description = "The run's number. Several runs of one segment share one read of the data.")
    private List<String> ids;

    @Mixin
    private CheckOptions checks;

    @Mixin
    private ListOptions list;

    @Override
    public Integer call() {
        List<Run> runs =
                ids.stream().map(existingServices().engine().runs()::get).toList();
        List<Long> numbers = runs.stream().map(Run::id).toList();
        return list.output(runs.stream().map(Run::spec).toList(), engine())
                .deliver(main(), progress -> main().services().runs().resume(CALLER, numbers, checks::over, progress));
    }
}
