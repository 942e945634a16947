package dev.shortlist.cli;

import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.service.ApprovalService;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "approve",
        description = "Approve someone else's pending release, so that it can be exported. Run review first.",
        footer = "  shortlist approve 3")
final class ApproveCommand extends Subcommand {
    @Parameters(paramLabel = "RELEASE", description = "The release's number.")
    private String id;

    @Option(
            names = "--checksum",
            paramLabel = "SHA256",
            description = "Approve only if the release's list has this checksum.")
    private @Nullable String checksum;

    @Option(
            names = "--confirm",
            description = "Confirm that the release which this one revises was exported but never sent.")
    private boolean confirm;

    @Override
    public Integer call() {
        ApprovalService.Request request = new ApprovalService.Request(checksum, Confirmation.of(confirm));
        return print(existingServices().approvals().approve(CALLER, id, request), () -> "release " + id + ": approved");
    }
}
