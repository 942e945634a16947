package dev.shortlist.cli;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.campaign.measure.TrainingRequest;
import dev.shortlist.campaign.measure.TrainingSet;
import dev.shortlist.display.Grid;
import dev.shortlist.display.Numbers;
import dev.shortlist.service.ExportService;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "dataset",
        abbreviateSynopsis = true,
        description = "Write a training set: a segment's rows as of past days, labelled by what followed.",
        footer = {
            "  shortlist dataset --segment active --as-of 2026-04-01 2026-05-01 \\",
            "      --outcomes purchases --days 30 --out train.parquet"
        })
final class DatasetCommand extends Subcommand {
    private record Output(@JsonUnwrapped TrainingSet written, String out) {}

    @Option(
            names = "--segment",
            paramLabel = "NAME",
            required = true,
            description = "The segment whose rows are written.")
    private String segment;

    @Option(
            names = "--as-of",
            paramLabel = "DATE",
            arity = "1..*",
            required = true,
            description = "The days that current_date is to mean. Each gives a row for each customer.")
    List<String> asOf;

    @Option(
            names = "--outcomes",
            paramLabel = "SOURCE",
            required = true,
            description = "The source of dated outcomes, such as purchases.")
    String outcomes;

    @Option(
            names = "--days",
            paramLabel = "N",
            description = "The label is 1 for an outcome in this many days after the day. Default: 30.")
    @Nullable
    String days;

    @Option(
            names = "--response",
            paramLabel = "EXPR",
            description = "A SQL condition for the outcome rows that count. Default: every row.")
    @Nullable
    String response;

    @Option(
            names = "--date-column",
            paramLabel = "COLUMN",
            description = "The column with each outcome's date, if there are several.")
    @Nullable
    String dateColumn;

    @Mixin
    private OutOptions out;

    @Override
    public Integer call() {
        ExportService exports = existingServicesWithSpark().exports();
        TrainingRequest request =
                requests().trainingSet(segment, flags("as_of", "outcomes", "days", "response", "date_column"));
        Destinations destinations = out.required(engine(), OutOptions.Rows.OTHER);
        TrainingSet written = exports.exportTrainingSet(CALLER, () -> request, Confirmation.GIVEN, destinations.all());
        Grid days = Grid.of(written.days())
                .column("as of", day -> day.asOf().toString())
                .column("date column", day -> day.window().dateColumn())
                .column("until", day -> day.window().to().toString())
                .column("rows", day -> Numbers.count(day.count()))
                .column("label 1", day -> Numbers.count(day.positives()))
                .build();
        return print(
                new Output(written, destinations.toString()),
                () -> TextTable.of(days)
                        + destinations.sent(0, null).text()
                        + CampaignText.warnings(written.warnings()));
    }
}
