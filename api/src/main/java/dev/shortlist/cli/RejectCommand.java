package dev.shortlist.cli;

import dev.shortlist.request.Requests;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "reject",
        description = "Turn down a pending release, which frees its customers for other campaigns.",
        footer = "  shortlist reject 3 --reason \"The coupon has expired\"")
final class RejectCommand extends Subcommand {
    @Parameters(paramLabel = "RELEASE", description = "The release's number.")
    private String id;

    @Option(
            names = "--reason",
            paramLabel = "TEXT",
            required = true,
            description = "Why, for its author and the audit log.")
    String reason;

    @Override
    public Integer call() {
        return print(
                existingServices().approvals().reject(CALLER, id, () -> Requests.rejection(flags("reason"))),
                () -> "release " + id + ": rejected");
    }
}
