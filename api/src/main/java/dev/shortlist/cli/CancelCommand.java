package dev.shortlist.cli;

import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.run.store.Run;
import dev.shortlist.service.RunView;
import dev.shortlist.service.Services;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "cancel",
        description = "Stop a run; or mark a release as unsent, so that it counts against no contact cap.",
        footer = {"  shortlist cancel run 12", "  shortlist cancel release 3"})
final class CancelCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "run|release")
    private String kind;

    @Parameters(index = "1", paramLabel = "NUMBER")
    private String id;

    @Option(names = "--confirm", description = "Confirm that the release was exported but never sent.")
    private boolean confirm;

    @Override
    public Integer call() {
        Services services = existingServices();
        if (kind.equals("run")) {
            RunView run = services.runs().describe(CALLER, services.runs().cancel(CALLER, id));
            return print(
                    run, () -> "run " + id + ": " + (run.status() == Run.Status.RUNNING ? "stopping" : "cancelled"));
        } else if (kind.equals("release")) {
            return print(
                    services.releases().cancel(CALLER, id, Confirmation.of(confirm)),
                    () -> "release " + id + ": cancelled");
        }
        throw ShortlistException.invalid(
                "Only a run or a release can be cancelled. Write it like: shortlist cancel release 3");
    }
}
