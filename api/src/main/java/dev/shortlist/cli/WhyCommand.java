package dev.shortlist.cli;

import dev.shortlist.reasons.RunReasons;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "why",
        description = "Say how much each input adds to one customer's score, or takes from it.",
        footer = "  shortlist why 12 1042")
final class WhyCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "RUN", description = "The run's number.")
    private String run;

    @Parameters(index = "1", paramLabel = "KEY", description = "The customer's key.")
    private String key;

    @Override
    public Integer call() {
        RunReasons.Why why =
                existingServicesWithSpark().customers().why(CALLER, run, key).get();
        return print(why, () -> ReasonsText.of(why));
    }
}
