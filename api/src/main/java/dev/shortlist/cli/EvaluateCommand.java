package dev.shortlist.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.campaign.measure.Evaluation;
import dev.shortlist.campaign.measure.Measurements;
import dev.shortlist.json.Json;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "evaluate",
        description = "Compare a run with known outcomes: lift, gain, AUC, and how deep it pays to mail.",
        footer = {
            "  shortlist evaluate 12 --outcomes purchases --response \"amount > 0\" \\",
            "      --cost 0.60 --response-value 14",
            "  shortlist evaluate 12 --outcomes trial --response bought --treated mailed",
            "  shortlist evaluate 13 --against 12 --outcomes trial --response bought"
        })
final class EvaluateCommand extends Subcommand {
    @Parameters(paramLabel = "RUN")
    private String run;

    @Option(
            names = "--outcomes",
            paramLabel = "SOURCE",
            required = true,
            description = "The source of known outcomes. It may have any number of rows for each key.")
    private String outcomes;

    @Option(
            names = "--response",
            paramLabel = "EXPR",
            required = true,
            description = "A SQL condition for the outcome rows that count as responses.")
    private String response;

    @Option(
            names = "--treated",
            paramLabel = "EXPR",
            description = "Which rows are of treated customers, for uplift and Qini. The rest are controls.")
    private @Nullable String treated;

    @Option(names = "--value", paramLabel = "COLUMN", description = "The column with each response's value.")
    private @Nullable String value;

    @Option(names = "--cost", paramLabel = "AMOUNT", description = "The cost of a contact, for profit by depth.")
    private @Nullable String cost;

    @Option(
            names = "--response-value",
            paramLabel = "AMOUNT",
            description = "The value of any response, in place of --value.")
    private @Nullable String responseValue;

    @Option(
            names = "--against",
            paramLabel = "RUN",
            description = "Another run of the segment, to set beside this one.")
    private @Nullable String against;

    @Option(
            names = "--top",
            paramLabel = "30%|5000",
            description = "With --against, how much of the top of each run to compare. Default: 30%%.")
    private @Nullable String top;

    @Option(names = "--percentiles", description = "Print the table by percentile. JSON holds both tables.")
    private boolean percentiles;

    @Override
    public Integer call() {
        main().requireWorkspace();
        main().warmUp();
        ObjectNode request = Json.object()
                .put("outcomes", outcomes)
                .put("response", response)
                .put("treated", treated)
                .put("value", value)
                .put("cost", cost)
                .put("response_value", responseValue)
                .put("against", against)
                .put("top", top);
        Measurements.Stored<Evaluation> made = main().services()
                .evaluations()
                .order(CALLER, run, requests().evaluation(request))
                .get();
        return main().print(
                        made,
                        () -> MeasurementText.evaluation(
                                made.id(),
                                made.found(),
                                percentiles ? MeasurementText.Unit.PERCENTILE : MeasurementText.Unit.DECILE));
    }
}
