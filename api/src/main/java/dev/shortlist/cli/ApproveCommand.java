package dev.shortlist.cli;

import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.service.ApprovalService;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "approve",
        description = "Let a pending release that someone else made be exported. See it first with review.",
        footer = "  shortlist approve 3")
final class ApproveCommand extends Subcommand {
    @Parameters(paramLabel = "RELEASE", description = "The release's number.")
    private String id;

    @Option(
            names = "--checksum",
            paramLabel = "SHA256",
            description = "Approve only if it is the list with this checksum.")
    private @Nullable String checksum;

    @Option(
            names = "--confirm",
            description = "The release that this one revises was exported, but nobody was sent it.")
    private boolean confirm;

    @Override
    public Integer call() {
        main().requireWorkspace();
        return main().print(
                        main().services()
                                .approvals()
                                .approve(CALLER, id, new ApprovalService.Request(checksum, Confirmation.of(confirm))),
                        () -> "release " + id + ": approved");
    }
}
