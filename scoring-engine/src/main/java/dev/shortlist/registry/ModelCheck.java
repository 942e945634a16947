package dev.shortlist.registry;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.Batch;
import dev.shortlist.model.InputBinding;
import dev.shortlist.model.RankBy;
import dev.shortlist.model.Reject;
import dev.shortlist.model.Result;
import dev.shortlist.model.Results;
import dev.shortlist.model.Scorer;
import dev.shortlist.model.load.PmmlModel;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Cells;
import dev.shortlist.spark.Spark;
import dev.shortlist.text.TextFormat;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Compares a model's results, both compiled and from JPMML, with those that its training tool gave for the same rows. */
public final class ModelCheck {
    public static final int MAX_ROWS = 1_000_000;
    private static final int BATCH_ROWS = 1024;
    private static final int EXAMPLES = 5;
    private static final String PREDICTION = "(?i)predict(ed|ion)?";

    /**
     * @param compare maps each column of the expected file to a model result; empty to match columns by name
     * @param tolerance the most that a number may differ: absolute up to 1, and relative above
     */
    public record Request(
            PmmlModel model,
            String title,
            RankBy rankBy,
            Map<String, String> map,
            Map<String, String> compare,
            double tolerance) {}

    /** A row on which Shortlist and the expected file differ. */
    public record Difference(
            long row, String engine, @Nullable String expected, String actual) {}

    /** How one expected column compares. */
    public record Compared(
            String column, String result, double largestError, long differing, List<Difference> examples) {}

    /** @param ignored the expected columns that name no result of the model */
    public record Report(
            boolean agrees,
            long rows,
            String engine,
            String engineReason,
            double tolerance,
            List<Compared> columns,
            List<String> ignored) {}

    private final Request request;
    private final TextFormat expectedFormat;
    private final double[] largest;
    private final List<SortedMap<Long, Difference>> differences;
    private final List<BitSet> differing;

    private ModelCheck(Request request, TextFormat expectedFormat, int columns) {
        this.request = request;
        this.expectedFormat = expectedFormat;
        largest = new double[columns];
        differences = Stream.<SortedMap<Long, Difference>>generate(TreeMap::new)
                .limit(columns)
                .toList();
        differing = Stream.generate(BitSet::new).limit(columns).toList();
    }

    /** Scores {@code data} and compares the results with {@code expected}, matching the rows by position. */
    public static Report run(Request request, Table data, Table expected) {
        Map<String, Result> columns = columns(request, expected);
        Results results = request.model.results();
        // Any score serves to detect rejected rows. The results to compare are requested as kept outputs.
        Result score = results.obvious().or(results::any).orElseGet(() -> results.resolve(RankBy.DEFAULT));
        List<Result> kept = List.copyOf(columns.values());
        Scorer scorer = request.model.scorer(new Scorer.Request(score, kept));
        List<String> inputs =
                InputBinding.bind(scorer.inputs(), request.map, data.inputColumns(), "Model " + request.title);
        List<Cells> rows = collect(data, inputs.stream().map(Spark::column));
        List<Cells> answers = collect(
                expected,
                columns.keySet().stream().map(name -> Spark.column(name).cast(DataTypes.StringType)));
        if (rows.size() != answers.size() || rows.size() == 0) {
            throw ShortlistException.invalid("The data has " + rows.size() + " rows and the expected file "
                    + answers.size() + ". They must match row for row; write NA where a row has no result.");
        }
        ModelCheck check = new ModelCheck(request, expected.format(), kept.size());
        for (Scorer engine :
                scorer.isCompiled() ? List.of(scorer, scorer.onReference("it is checked too")) : List.of(scorer)) {
            Batch batch = engine.newBatch(data.formats(inputs), BATCH_ROWS);
            BatchFeeder feeder = BatchFeeder.ofLeading(batch, data, inputs);
            for (int from = 0; from < rows.size(); from += BATCH_ROWS) {
                int count = Math.min(BATCH_ROWS, rows.size() - from);
                batch.clear();
                for (int row = 0; row < count; row++) {
                    feeder.feed(rows.get(from + row), row);
                }
                batch.score(count);
                for (int row = 0; row < count; row++) {
                    check.compare(engine.engineName(), batch, row, from + row, answers.get(from + row));
                }
            }
        }
        List<String> names = List.copyOf(columns.keySet());
        List<Compared> compared = IntStream.range(0, names.size())
                .mapToObj(i -> new Compared(
                        names.get(i),
                        kept.get(i).toString(),
                        check.largest[i],
                        check.differing.get(i).cardinality(),
                        List.copyOf(check.differences.get(i).values())))
                .toList();
        return new Report(
                compared.stream().allMatch(column -> column.differing == 0),
                rows.size(),
                scorer.engineName(),
                scorer.reason(),
                request.tolerance,
                compared,
                expected.columns().stream()
                        .filter(name -> !columns.containsKey(name))
                        .toList());
    }

    private void compare(String engine, Batch batch, int row, int position, Cells answers) {
        Reject reject = batch.rejectOf(row);
        for (int column = 0; column < largest.length; column++) {
            String expected =
                    answers.isNull(column) ? null : answers.getString(column).strip();
            Object actual = reject == null ? batch.keptOf(column, row) : null;
            boolean same;
            if (expected == null || actual == null) {
                same = actual == null && (expected == null || expectedFormat.isAbsent(expected));
            } else if (actual instanceof Number number) {
                double wanted = expectedFormat.number(expected);
                double error = Math.abs(wanted - number.doubleValue()) / Math.max(1, Math.abs(wanted));
                largest[column] = error > largest[column] ? error : largest[column];
                same = error <= request.tolerance;
            } else {
                same = actual instanceof Boolean flag
                        ? flag.equals(TextFormat.flag(expected))
                        : Results.plain(expected).equals(Results.plain(actual.toString()));
            }
            differing.get(column).set(position, !same || differing.get(column).get(position));
            if (!same && differences.get(column).size() < EXAMPLES) {
                String found = reject == null ? String.valueOf(actual) : "a reject: " + reject;
                long rowNumber = position + 1L;
                differences.get(column).putIfAbsent(rowNumber, new Difference(rowNumber, engine, expected, found));
            }
        }
    }

    private static Map<String, Result> columns(Request request, Table expected) {
        Results results = request.model.results();
        Map<String, Result> columns = new LinkedHashMap<>();
        request.compare.forEach((column, result) -> columns.put(expected.column(column), results.require(result)));
        if (!columns.isEmpty()) {
            return columns;
        }
        Optional<Result> target = results.fields().keySet().stream()
                .filter(result -> result.kind() == Result.Kind.TARGET)
                .findFirst();
        for (String column : expected.columns()) {
            Optional<Result> result = results.find(column)
                    .or(() -> column.matches(PREDICTION)
                            ? target
                            : column.equalsIgnoreCase("score")
                                    ? Optional.of(results.resolve(request.rankBy))
                                    : Optional.empty());
            // Beside a column of predictions, one with the target's own name holds the true outcomes.
            boolean outcomes = result.equals(target)
                    && !column.matches(PREDICTION)
                    && expected.columns().stream().anyMatch(other -> other.matches(PREDICTION));
            result.filter(found -> !outcomes).ifPresent(found -> columns.put(column, found));
        }
        if (columns.isEmpty()) {
            throw ShortlistException.invalid("No column of " + expected.title() + " (" + Names.list(expected.columns())
                    + ") has the name of a model result ("
                    + Names.list(results.all().stream()
                            .map(Result::toString)
                            .distinct()
                            .toList())
                    + "). Pair them with --compare COLUMN=RESULT.");
        }
        return columns;
    }

    private static List<Cells> collect(Table table, Stream<Column> columns) {
        Dataset<Row> rows = table.rows().select(columns.toArray(Column[]::new));
        if (Cells.of(rows).getNumPartitions() > 1) {
            throw ShortlistException.invalid(
                    "The rows of " + table.title()
                            + " are read in several partitions, so their order is undefined. Give one CSV file, or one small Parquet file.");
        }
        List<Cells> all = Cells.first(rows, MAX_ROWS + 1);
        if (all.size() > MAX_ROWS) {
            throw ShortlistException.tooLarge(
                    "A check takes at most " + MAX_ROWS + " rows, and " + table.title() + " has more. Check a sample.");
        }
        return all;
    }
}
