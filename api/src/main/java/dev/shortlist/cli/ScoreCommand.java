package dev.shortlist.cli;

import dev.shortlist.ShortlistException;
import dev.shortlist.json.Fields;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.run.RunRequest;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.service.RunService;
import dev.shortlist.source.AsOf;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.storage.Folder;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "score",
        abbreviateSynopsis = true,
        description = "Score a segment with one model or several, rank it, and select the best.",
        footer = {
            "  shortlist score --segment women-30-40 --model bakery --top 30%% --out top.csv",
            "  shortlist score --segment households --model bakery --model meat",
            "  shortlist score --data customers/ --key id --where \"age >= 30\" \\",
            "      --keep email --model risk.pmml --class bad --ascending --top 5000"
        })
final class ScoreCommand extends Subcommand {
    @Option(names = "--segment", paramLabel = "NAME", description = "A segment of the workspace.")
    private @Nullable String segment;

    @Option(
            names = "--data",
            paramLabel = "PATH",
            description = "In place of --segment, a Parquet or CSV file or folder to score as a trial run.")
    private @Nullable String data;

    @Option(
            names = "--key",
            paramLabel = "COLUMN",
            description = "The column that identifies a customer. Default for one CSV file: the row number.")
    private @Nullable String key;

    @Option(names = "--where", paramLabel = "EXPR", description = "Which rows of the data to score, in SQL.")
    private @Nullable String where;

    @Option(
            names = "--keep",
            paramLabel = "COLUMN",
            split = ",",
            description = "Columns, or outputs of the model, to keep beside the scores.")
    private List<String> keep = new ArrayList<>();

    @Option(
            names = "--model",
            paramLabel = "NAME|FILE",
            required = true,
            description =
                    "bakery, bakery@3, bakery@champion or, as a trial, a PMML, XGBoost or LightGBM file. Repeat it to score with several in one pass.")
    private List<String> models;

    @Option(
            names = "--map",
            paramLabel = "FIELD=COLUMN",
            description = "Feed an input of the model from a column of another name.")
    private Map<String, String> map = new LinkedHashMap<>();

    @Option(names = "--engine", paramLabel = "reference", description = "Score with JPMML even if the model compiles.")
    @Nullable
    String engine;

    @Option(names = "--full", description = "Read the whole segment, not only what has changed.")
    boolean full;

    @Option(
            names = "--as-of",
            paramLabel = "DATE",
            description = "Make a trial run in which current_date is this date, in filters and SQL sources.")
    private @Nullable String asOf;

    @Mixin
    private RankOptions ranking;

    @Mixin
    private CheckOptions checks;

    @Mixin
    private ListOptions list;

    @Mixin
    private CsvOptions csv;

    @Override
    public Integer call() {
        if ((segment == null) == (data == null)) {
            throw ShortlistException.invalid("Say what to score with either --segment NAME or --data PATH.");
        }
        if (segment != null && (key != null || where != null || csv.isAnyGiven())) {
            throw ShortlistException.invalid(
                    "--key, --where and the CSV options go with --data. A segment takes them from its definition; change that with shortlist apply.");
        }
        RunSpec.Options options = checks.over(Fields.read(flags("engine", "full"), "The run", RunSpec.Options::read));
        SourceDefinition source = data == null ? null : csv.source(data, key);
        LocalDate day = asOf == null ? null : AsOf.parse(asOf);
        main().warmUp();
        RunService runs = main().services().runs();
        List<String> kept = keep.stream().map(String::strip).toList();
        List<RunRequest> requests = new ArrayList<>();
        List<String> stored = main().services().models().names();
        for (String model : models) {
            boolean file = model.contains("/")
                    || (!stored.contains(model)
                            && model.matches("(?i).*\\.(pmml|xml|gz|json|ubj|txt|pkl|pickle|joblib|model|bst)"));
            String name = file ? Folder.at(model).name() : model;
            ModelFile read = file ? readModel(model) : null;
            requests.add(
                    new RunRequest(segment, source, where, kept, map, name, read, ranking.toOverrides(), options, day));
        }
        List<RunSpec> specs = runs.resolve(requests);
        return list.output(specs, engine()).deliver(main(), progress -> runs.run(CALLER, specs, progress));
    }
}
