package dev.shortlist.cli;

import dev.shortlist.campaign.measure.Evaluation;
import dev.shortlist.campaign.measure.EvaluationRequest;
import dev.shortlist.campaign.measure.Measurements;
import dev.shortlist.service.Services;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "evaluate",
        abbreviateSynopsis = true,
        description = "Compare a run with known outcomes: lift, gain, AUC, and how deep it pays to mail.",
        footer = {
            "  shortlist evaluate 12 --outcomes purchases --response \"amount > 0\" \\",
            "      --cost 0.60 --response-value 14",
            "  shortlist evaluate 12 --outcomes trial --response bought --treated mailed",
            "  shortlist evaluate 12 --outcomes purchases --from 2026-06-02 --days 14",
            "  shortlist evaluate 13 --against 12 --outcomes trial --response bought"
        })
final class EvaluateCommand extends Subcommand {
    @Parameters(paramLabel = "RUN", description = "The run's number.")
    private String run;

    @Option(
            names = "--outcomes",
            paramLabel = "SOURCE",
            required = true,
            description = "The source of known outcomes. It may have any number of rows for each key.")
    String outcomes;

    @Option(
            names = "--response",
            paramLabel = "EXPR",
            description = "A SQL condition for the outcome rows that count as responses. Default: every row.")
    @Nullable
    String response;

    @Option(
            names = "--from",
            paramLabel = "DATE",
            description =
                    "The first day on which an outcome counts. Default for an --as-of run: the day after that date.")
    @Nullable
    String from;

    @Option(names = "--days", paramLabel = "N", description = "The length of that window. Default: 30.")
    @Nullable
    String days;

    @Option(
            names = "--date-column",
            paramLabel = "COLUMN",
            description = "The column with each outcome's date, if there are several.")
    @Nullable
    String dateColumn;

    @Option(
            names = "--treated",
            paramLabel = "EXPR",
            description = "Which rows are of treated customers, for uplift and Qini. The rest are controls.")
    @Nullable
    String treated;

    @Option(names = "--value", paramLabel = "COLUMN", description = "The column with each response's value.")
    @Nullable
    String value;

    @Option(names = "--cost", paramLabel = "AMOUNT", description = "The cost of a contact, for profit by depth.")
    @Nullable
    String cost;

    @Option(
            names = "--response-value",
            paramLabel = "AMOUNT",
            description = "The value of any response, in place of --value.")
    @Nullable
    String responseValue;

    @Option(
            names = "--against",
            paramLabel = "RUN",
            description = "Another run of the segment, to set beside this one.")
    @Nullable
    String against;

    @Option(
            names = "--top",
            paramLabel = "30%|5000",
            description = "With --against, how much of the top of each run to compare. Default: 30%%.")
    @Nullable
    String top;

    @Option(names = "--percentiles", description = "Print the table by percentile. JSON holds both tables.")
    private boolean percentiles;

    @Override
    public Integer call() {
        Services services = existingServicesWithSpark();
        EvaluationRequest request = requests()
                .evaluation(flags(
                        "outcomes",
                        "response",
                        "treated",
                        "value",
                        "cost",
                        "response_value",
                        "against",
                        "top",
                        "from",
                        "days",
                        "date_column"));
        Measurements.Stored<Evaluation> made =
                services.evaluations().order(CALLER, run, request).get();
        MeasurementText.Unit unit = percentiles ? MeasurementText.Unit.PERCENTILE : MeasurementText.Unit.DECILE;
        return print(made, () -> MeasurementText.evaluation(made.id(), made.found(), unit));
    }
}
