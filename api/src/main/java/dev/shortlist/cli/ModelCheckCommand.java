package dev.shortlist.cli;

import static dev.shortlist.Texts.formatted;

import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.model.RankBy;
import dev.shortlist.registry.ModelCheck;
import dev.shortlist.source.Source;
import dev.shortlist.source.Table;
import dev.shortlist.storage.Folder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        abbreviateSynopsis = true,
        description = "Compare a model's results with those of the tool that trained it. Exits with 2 if they differ.",
        footer = {
            "  shortlist model check churn.pmml --data test.csv --expected predicted.csv",
            "  shortlist model check churn.pmml --data test.csv --expected predicted.csv \\",
            "      --compare \"p=probability(1)\" --tolerance 1e-9"
        })
final class ModelCheckCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "A PMML, XGBoost or LightGBM file.")
    private String file;

    @Option(names = "--data", required = true, paramLabel = "FILE", description = "The inputs, as CSV or Parquet.")
    private String data;

    @Option(
            names = "--expected",
            required = true,
            paramLabel = "FILE",
            description = "The training tool's results, row for row.")
    private String expected;

    @Option(
            names = "--compare",
            paramLabel = "COLUMN=RESULT",
            description = "Pair an expected column with a result. Default: by name.")
    private Map<String, String> compare = new LinkedHashMap<>();

    @Option(
            names = "--tolerance",
            paramLabel = "NUMBER",
            description = "The allowed error: absolute for values up to 1, relative above. Default: 1e-5.")
    private double tolerance = 1e-5;

    @Option(names = "--map", paramLabel = "FIELD=COLUMN", description = "Feed an input from a column of another name.")
    private Map<String, String> map = new LinkedHashMap<>();

    @Mixin
    private RankOptions ranking;

    @Mixin
    private CsvOptions csv;

    @Override
    public Integer call() {
        main().warmUp();
        ModelCheck.Request request = new ModelCheck.Request(
                readModel(file).model(),
                Folder.at(file).name(),
                ranking.toOverrides().over(RankBy.DEFAULT),
                map,
                compare,
                tolerance);
        ModelCheck.Report report;
        try (Table inputs = open(data);
                Table answers = open(expected)) {
            report = ModelCheck.run(request, inputs, answers);
        }
        print(report, () -> describe(report));
        return report.agrees()
                ? 0
                : main().complain(
                                Message.of(
                                        "The results differ. Check that the file was exported from this very model, and that missing values are written as it was trained."),
                                true);
    }

    private Table open(String location) {
        return engine().sources().open(Source.of(null, csv.source(location, null)));
    }

    private static String describe(ModelCheck.Report report) {
        TextTable table = new TextTable(List.of("expected column", "result", "largest error", "rows that differ"));
        StringBuilder examples = new StringBuilder();
        report.columns().forEach(column -> {
            table.add(column.column(), column.result(), formatted("%.1e", column.largestError()), column.differing());
            column.examples()
                    .forEach(example -> examples.append("  Row " + example.row() + ", " + Names.shorten(column.column())
                            + ": expected " + TextTable.cell(example.expected()) + ", got "
                            + TextTable.cell(example.actual()) + "\n"));
        });
        return TextTable.cell(report.rows()) + " rows " + (report.agrees() ? "agree" : "were compared") + ", under "
                + (report.engine().equals("compiled") ? "both engines" : "JPMML") + ".\n" + table + examples
                + (report.ignored().isEmpty() ? "" : "Not compared: " + Names.list(report.ignored()));
    }
}
