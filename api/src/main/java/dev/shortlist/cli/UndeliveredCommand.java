package dev.shortlist.cli;

import static dev.shortlist.Texts.formatted;
import static dev.shortlist.display.Sentences.ifAny;
import static java.util.stream.Collectors.joining;

import dev.shortlist.Names;
import dev.shortlist.campaign.feedback.BounceLoader;
import dev.shortlist.campaign.ledger.Confirmation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "undelivered",
        abbreviateSynopsis = true,
        description =
                "Take back the contacts whose messages bounced, so that they count against no cap. Repeating it changes nothing.",
        footer = "  shortlist undelivered 3 bounces.csv")
final class UndeliveredCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "RELEASE", description = "The release's number.")
    private String id;

    @Parameters(
            index = "1",
            paramLabel = "FILE.csv",
            description = "The bounced keys, in a column named like the key column or its heading in the export.")
    private String file;

    @Option(
            names = "--confirm",
            description = "Load the file even if most keys are not in the release, or most of the release bounced.")
    private boolean confirm;

    @Mixin
    private CsvOptions csv;

    @Override
    public Integer call() {
        BounceLoader.Result result = existingServicesWithSpark()
                .bounces()
                .load(CALLER, id, csv.source(file, null), Confirmation.of(confirm))
                .get();
        String examples = result.unmatchedExamples().stream().map(Names::quote).collect(joining(" and "));
        String text = formatted(
                        "Of the file's %,d keys, %,d are newly undelivered and %,d were already. Release %d now has %,d undelivered.%n",
                        result.keys(), result.added(), result.already(), result.release(), result.undelivered())
                + ifAny("", result.unmatched(), " keys match no recipient of the release, such as " + examples + ".\n")
                + ifAny("", result.rowsWithoutKey(), " rows have no key.\n");
        return print(result, () -> text);
    }
}
