package dev.shortlist.cli;

import dev.shortlist.campaign.release.Explanation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "explain",
        description = "Say why a customer got a release's offer, or did not.",
        footer = "  shortlist explain 3 1042")
final class ExplainCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "RELEASE", description = "The release's number.")
    private String id;

    @Parameters(index = "1", paramLabel = "KEY", description = "The customer's key.")
    private String key;

    @Override
    public Integer call() {
        Explanation explanation = existingServices().releases().explain(CALLER, id, key);
        return print(explanation, explanation::sentence);
    }
}
