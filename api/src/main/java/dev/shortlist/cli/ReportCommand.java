package dev.shortlist.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.campaign.measure.Measurements;
import dev.shortlist.campaign.measure.Report;
import dev.shortlist.json.Json;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        sortOptions = false,
        description = "Compare a release with outcomes: each cell against the control.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  shortlist report 3 --outcomes purchases",
            "  shortlist report 3 --outcomes sales --days 14 --date-column day --value net"
        })
final class ReportCommand extends Subcommand {
    @Parameters(paramLabel = "RELEASE")
    private String release;

    @Option(
            names = "--outcomes",
            paramLabel = "SOURCE",
            required = true,
            description = "A source with a dated row for each purchase or other response.")
    private String outcomes;

    @Option(names = "--days", paramLabel = "N", description = "Days 1 to N after the send date count. Default: 30.")
    private @Nullable String days;

    @Option(names = "--response", paramLabel = "EXPR", description = "Which rows are responses. Default: all.")
    private @Nullable String response;

    @Option(
            names = "--date-column",
            paramLabel = "COLUMN",
            description = "Default: the one named date, or else the only date.")
    private @Nullable String dateColumn;

    @Option(names = "--value", paramLabel = "COLUMN", description = "Default: the one named value, amount or revenue.")
    private @Nullable String value;

    @Override
    public Integer call() {
        main().requireWorkspace();
        main().warmUp();
        ObjectNode request = Json.object()
                .put("outcomes", outcomes)
                .put("days", days)
                .put("response", response)
                .put("date_column", dateColumn)
                .put("value", value);
        Measurements.Stored<Report> made = main().services()
                .reports()
                .order(CALLER, release, requests().report(request))
                .get();
        return main().print(made, () -> MeasurementText.report(made.id(), made.found()));
    }
}
