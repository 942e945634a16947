package dev.shortlist.campaign.candidates;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import com.google.common.primitives.Bytes;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.join.RddCache;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.key.Keys;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.SourceSpelling;
import dev.shortlist.source.KeyColumn;
import dev.shortlist.source.Piece;
import dev.shortlist.source.SourceSnapshot;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Cells;
import dev.shortlist.spark.Scan;
import dev.shortlist.spark.Spark;
import dev.shortlist.spark.XxHash;
import dev.shortlist.storage.Block;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowReader;
import dev.shortlist.storage.StoredRows;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaRDDLike;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * The customers of a run, laid out for selection: one partition for each of its files, which holds a range of ranks.
 *
 * <p>Each fact about the customers, such as a column or a rule's verdicts, is one array for each partition, indexed by rank. Two
 * such arrays are combined with no join, and only keys that must be matched with other keys are shuffled. That is faster than the
 * same selection on Datasets; docs/performance.md has the figures. Every scan returns its rows in rank order; see {@link RunFile}.
 */
public final class Candidates implements AutoCloseable {

    /**
     * The range of ranks that each partition holds.
     *
     * @param starts for each partition, how many rows come before it; the last element is the total number of rows
     */
    public record Layout(long[] starts) implements Serializable {
        public int partitions() {
            return starts.length - 1;
        }

        public long firstRank(int partition) {
            return starts[partition] + 1;
        }

        public long lastRank(int partition) {
            return starts[partition + 1];
        }

        public int size(int partition) {
            return (int) (starts[partition + 1] - starts[partition]);
        }
    }

    private static final List<String> OF_ONE_RUN = List.of("score", "rank");

    private final Run run;
    private final StoredRows stored;
    private final List<StoredRows.Part> rescued;
    private final Table table;
    private final Layout layout;
    private final JavaSparkContext context;
    private final Supplier<JavaRDD<double[]>> scores = Suppliers.memoize(() -> keep(readScores()));
    private final RddCache cache = new RddCache();
    private final Map<String, JavaRDD<KeyTexts>> texts = new HashMap<>();
    private final Folder folder;

    public Candidates(ScoringEngine engine, Run run) {
        this(engine, run, List.of(), run.spec().hasModel() ? List.of() : OF_ONE_RUN);
    }

    /**
     * Creates the candidates of a campaign with offers. Rules cannot use the score or the rank, since each offer has its own.
     *
     * @param rescued the customers whom {@code run} rejected and another offer's run scored; see {@link RescuedRows}
     */
    public Candidates(ScoringEngine engine, Run run, List<StoredRows.Part> rescued) {
        this(engine, run, rescued, OF_ONE_RUN);
    }

    private Candidates(ScoringEngine engine, Run run, List<StoredRows.Part> rescued, List<String> hidden) {
        this.run = run;
        this.rescued = rescued;
        context = engine.spark().context();
        stored = run.customers(engine.folder()).rows().followedBy(rescued);
        folder = engine.folder();
        long[] starts = new long[stored.parts().size() + 1];
        for (int part = 1; part < starts.length; part++) {
            starts[part] = starts[part - 1] + stored.parts().get(part - 1).rows();
        }
        layout = new Layout(starts);
        String key = stored.fields().get(0).name();
        SourceSpelling spelling = run.published().spelling();
        Dataset<Row> rows = Scan.of(
                        engine.spark().session(),
                        stored.schema(),
                        (columns, conditions) -> files(stored.named(columns)))
                .withColumnRenamed(StoredRows.KEY, key)
                .withColumns(Maps.toMap(
                        spelling.localTimes(), name -> Spark.column(name).cast(DataTypes.TimestampNTZType)));
        table = new Table(
                "run " + run.id(),
                rows,
                Stream.of(rows.columns())
                        .filter(column -> !hidden.contains(column))
                        .toList(),
                Set.copyOf(spelling.cells()),
                key,
                spelling.format().in(run.spec().source().zone()),
                spelling::styleOf,
                Piece::of,
                SourceSnapshot.OF_STORED_ROWS,
                null);
    }

    public Run run() {
        return run;
    }

    public StoredRows rows() {
        return stored;
    }

    public List<StoredRows.Part> rescued() {
        return rescued;
    }

    public Layout layout() {
        return layout;
    }

    public Table table() {
        return table;
    }

    public long count() {
        return stored.count();
    }

    public String entity() {
        return run.entity();
    }

    /** Returns the same byte for every customer. */
    public JavaRDD<byte[]> filled(byte answer) {
        Layout shape = layout;
        return partitions().map(partition -> {
            byte[] answers = new byte[shape.size(partition)];
            Arrays.fill(answers, answer);
            return answers;
        });
    }

    /** Returns an RDD in which each partition holds only its own index. */
    public JavaRDD<Integer> partitions() {
        return context.parallelize(
                IntStream.range(0, layout.partitions()).boxed().toList(), layout.partitions());
    }

    /** Computes a result for one partition, such as an array of hashes, from its stored rows and its element of another RDD. */
    public interface StoredReader<T, R> extends Serializable {
        R apply(RowReader rows, T fact);
    }

    /** Runs a reader on each partition, with the first {@code columns} columns of its file and its element of {@code facts}. */
    public <T, R> JavaRDD<R> readStored(int columns, JavaRDDLike<T, ?> facts, StoredReader<T, R> reader) {
        List<RunFile> files = files(StoredRows.stored(stored.narrowed(columns).fields()));
        return Partitions.read(facts, (partition, only) -> {
            try (RowReader row = files.get(partition).read()) {
                return reader.apply(row, only.next());
            }
        });
    }

    /** Returns a column's value for each customer, in rank order, as the first field of a row. */
    public JavaRDD<Cells> column(Column column) {
        return Cells.of(table.rows().select(column));
    }

    /** Runs code that reads columns that the run stored beside its scores. If a column is missing, the error names the rule and says how to keep the column. */
    public <T> T usingKept(String rule, Collection<String> columns, Supplier<T> use) {
        try {
            return use.get();
        } catch (ShortlistException e) {
            String segment = run.spec().segmentName();
            List<String> absent = columns.stream()
                    .filter(column -> Names.matches(column, table.columns()).isEmpty())
                    .toList();
            String remedy = "";
            if (absent.stream()
                    .anyMatch(column -> !Names.matches(column, OF_ONE_RUN).isEmpty())) {
                remedy = run.spec().hasModel()
                        ? " Each offer has its own score and rank, so no rule can use them. Limit an offer by its cost and capacity."
                        : " A campaign with no model has no score or rank.";
            } else if (!absent.isEmpty()) {
                String keep = segment == null ? "keep the column" : "add it to keep in segment " + segment;
                remedy = " A rule sees only the columns that the run kept: " + keep + ", and score again.";
            }
            throw ShortlistException.invalid(Message.of("The rule " + Names.quote(rule) + " cannot be applied. ")
                    .then(e.message())
                    .then(remedy));
        }
    }

    /** Returns the text of each customer's key. An erased customer's is empty. */
    public JavaRDD<KeyTexts> keys() {
        Layout shape = layout;
        return readStored(
                1,
                partitions(),
                (row, partition) -> KeyTexts.of(shape.size(partition), texts -> {
                    row.next();
                    row.cell(0).addTextTo(texts);
                }));
    }

    /** Returns a column's values as keys, or the customers' own keys if the column is null. */
    public JavaRDD<KeyTexts> texts(String rule, @Nullable String column) {
        if (column == null) {
            return keys();
        }
        Layout shape = layout;
        return texts.computeIfAbsent(usingKept(rule, List.of(column), () -> table.column(column)), name -> {
            Column key = usingKept(rule, List.of(name), () -> KeyColumn.of(table, name))
                    .cast(DataTypes.StringType);
            return keep(Partitions.read(
                    column(key),
                    (partition, rows) ->
                            KeyTexts.of(shape.size(partition), all -> all.addText(Field.Type.TEXT, rows.next(), 0))));
        });
    }

    /** Returns REMOVE for each placeholder that an erased customer left, and KEEP for every customer. */
    public JavaRDD<byte[]> gaps() {
        return stored.gaps() == 0
                ? filled(Verdict.KEEP)
                : keys().map(keys -> Verdict.removeIf(keys.size(), keys::isBlank));
    }

    /** Returns the salted hash of the key of each customer whose code is ELIGIBLE, in rank order. */
    public JavaRDD<long[]> hashes(String salt, JavaRDD<byte[]> codes) {
        long seed = Keys.hash(salt, 0);
        return readStored(1, codes, (row, state) -> {
            LongStream.Builder hashes = LongStream.builder();
            Block text = new Block();
            int end = Bytes.lastIndexOf(state, StateCode.ELIGIBLE) + 1;
            for (int at = 0; at < end && row.next(); at++) {
                if (state[at] == StateCode.ELIGIBLE) {
                    text.truncate(0);
                    row.cell(0).addTextTo(text);
                    hashes.add(XxHash.of(text.bytes(), 0, text.size(), seed));
                }
            }
            return hashes.build().toArray();
        });
    }

    public JavaRDD<double[]> scores() {
        return scores.get();
    }

    /** Reads the scores afresh, for a job that needs them only once. */
    JavaRDD<double[]> readScores() {
        Layout shape = layout;
        return readStored(Scores.SCORE + 1, partitions(), (row, partition) -> {
            double[] values = new double[shape.size(partition)];
            while (row.next()) {
                values[(int) row.position()] = row.cell(Scores.SCORE).number();
            }
            return values;
        });
    }

    /** A column of doubles, with NaN for null. */
    public JavaRDD<double[]> numbers(Column column) {
        Layout shape = layout;
        return Partitions.read(column(column), (partition, rows) -> {
            double[] values = new double[shape.size(partition)];
            for (int row = 0; row < values.length; row++) {
                Cells cells = rows.next();
                values[row] = cells.isNull(0) ? Double.NaN : cells.getDouble(0);
            }
            return values;
        });
    }

    private List<RunFile> files(List<Field> fields) {
        return IntStream.range(0, layout.partitions())
                .mapToObj(partition ->
                        new RunFile(folder, stored.parts().get(partition), layout.firstRank(partition), fields))
                .toList();
    }

    /** Caches an RDD on the executors until the candidates are closed. */
    public <T> JavaRDD<T> keep(JavaRDD<T> values) {
        return cache.keep(values);
    }

    @Override
    public void close() {
        cache.close();
    }
}
