package dev.shortlist.cli;

import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.measure.HoldoutReporter;
import dev.shortlist.campaign.measure.Measurements;
import dev.shortlist.service.Services;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        abbreviateSynopsis = true,
        description = "Compare a release's cells with its control; or, over a period, a segment with its holdout.",
        footer = {
            "  shortlist report 3 --outcomes purchases --margin 30%%",
            "  shortlist report 3 --outcomes sales --days 14 --date-column day --value net",
            "  shortlist report --holdout --segment households --outcomes sales \\",
            "      --from 2027-01-01 --to 2027-03-31"
        })
final class ReportCommand extends Subcommand {
    @Parameters(paramLabel = "RELEASE", arity = "0..1", description = "The release's number.")
    private @Nullable String release;

    @Option(
            names = "--outcomes",
            paramLabel = "SOURCE",
            required = true,
            description = "A source with a dated row for each purchase or other response.")
    String outcomes;

    @Option(names = "--days", paramLabel = "N", description = "Days 1 to N after the send date count. Default: 30.")
    private @Nullable String days;

    @Option(names = "--response", paramLabel = "EXPR", description = "Which rows are responses. Default: all.")
    @Nullable
    String response;

    @Option(
            names = "--date-column",
            paramLabel = "COLUMN",
            description = "The outcomes' date column. Default: the one named date, or else the only date column.")
    @Nullable
    String dateColumn;

    @Option(names = "--value", paramLabel = "COLUMN", description = "Default: the column value, amount or revenue.")
    @Nullable
    String value;

    @Option(
            names = "--margin",
            paramLabel = "30%",
            description = "The share of revenue that is profit, for the incremental margin and the ROI.")
    @Nullable
    String margin;

    @Option(names = "--cost", paramLabel = "AMOUNT", description = "Cost per contact. Default: the campaign's.")
    @Nullable
    String cost;

    @Option(
            names = "--holdout",
            description = "In place of a release, compare the held-out customers of --segment with the rest.")
    private boolean holdout;

    @Option(names = "--segment", paramLabel = "NAME", description = "With --holdout, the segment.")
    private @Nullable String segment;

    @Option(names = "--from", paramLabel = "DATE", description = "The first day of the period.")
    private @Nullable String from;

    @Option(names = "--to", paramLabel = "DATE", description = "The last day of the period.")
    private @Nullable String to;

    @Override
    public Integer call() {
        if (holdout
                ? release != null || days != null
                : release == null || segment != null || from != null || to != null) {
            throw ShortlistException.invalid(
                    "Report either on a release, by its number and with --days; or with --holdout, on --segment between --from and --to.");
        }
        Services services = existingServicesWithSpark();
        String[] shared = {"outcomes", "response", "date_column", "value", "margin", "cost"};
        Measurements.Stored<?> made;
        if (release == null) {
            HoldoutReporter.Request period =
                    requests().holdoutReport(flags(shared).setAll(flags("segment", "from", "to")));
            made = services.holdoutReports()
                    .order(CALLER, period.segment(), period)
                    .get();
        } else {
            made = services.reports()
                    .order(CALLER, release, requests().report(flags(shared).setAll(flags("days"))))
                    .get();
        }
        return print(made, () -> MeasurementText.of(made));
    }
}
