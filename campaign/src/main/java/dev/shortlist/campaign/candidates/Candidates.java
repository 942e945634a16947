package dev.shortlist.campaign.candidates;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.key.KeyForms;
import dev.shortlist.key.Keys;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.SourceSpelling;
import dev.shortlist.source.KeyColumn;
import dev.shortlist.source.Piece;
import dev.shortlist.source.SourceSnapshot;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Cells;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.StoredRows;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * The customers of a run, laid out for selection: one partition for each of its files, which holds a range of ranks.
 *
 * <p>Each fact about the customers, such as a column or a rule's verdicts, is one array for each partition, indexed by rank. Two
 * such arrays are combined with no join, and only keys that must be matched with other keys are shuffled. That is faster than the
 * same selection on Datasets; docs/performance.md has the figures. The design needs every scan to return its rows in rank order,
 * so {@link #column} checks the rank of every row.
 */
public final class Candidates implements AutoCloseable {
    /**
     * The range of ranks that each partition holds.
     *
     * @param parts for each partition, the index of its file among the run's files
     * @param starts for each file index, how many rows come before that file; the last element is the total number of rows
     */
    public record Layout(int[] parts, long[] starts) implements Serializable {
        public long firstRank(int partition) {
            return starts[parts[partition]] + 1;
        }

        public List<Integer> inRankOrder() {
            return IntStream.range(0, parts.length)
                    .boxed()
                    .sorted(Comparator.comparingLong(this::firstRank))
                    .toList();
        }

        public int size(int partition) {
            return (int) (starts[parts[partition] + 1] - starts[parts[partition]]);
        }
    }

    private static final List<String> OF_ONE_RUN = List.of("score", "rank");

    private final Run run;
    private final StoredRows stored;
    private final List<StoredRows.Part> rescued;
    private final Table table;
    private final Layout layout;
    private final JavaSparkContext context;
    private final Supplier<JavaRDD<double[]>> scores = Suppliers.memoize(() -> keep(numbers(Spark.column("score"))));
    private final List<JavaRDD<?>> kept = new ArrayList<>();
    private final Map<String, JavaRDD<long[]>> ids = new HashMap<>();
    private final Map<Integer, CollectionAccumulator<KeyForms>> formsByRdd = new HashMap<>();

    public Candidates(ScoringEngine engine, Run run) {
        this(engine, run, List.of(), List.of());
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
        stored = run.scores(engine.folder()).rows().followedBy(rescued);
        SparkSession session = engine.spark().session().newSession();
        Stream.of("maxPartitionBytes", "openCostInBytes")
                .forEach(setting -> session.conf().set("spark.sql.files." + setting, "1t"));
        String key = stored.fields().get(0).name();
        SourceSpelling spelling = run.published().spelling();
        Dataset<Row> rows = stored.datasetWithGaps(session, engine.folder())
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

        long[] starts = new long[stored.parts().size() + 1];
        for (int part = 1; part < starts.length; part++) {
            starts[part] = starts[part - 1] + stored.parts().get(part - 1).rows();
        }
        JavaRDD<Integer> files = Partitions.read(
                rows.select("rank").javaRDD(),
                (partition, ranks) -> ranks.hasNext()
                        ? Arrays.binarySearch(starts, ranks.next().getLong(0) - 1)
                        : -1);
        layout = new Layout(Ints.toArray(files.collect()), starts);
        Preconditions.checkState(
                layout.parts.length == starts.length - 1
                        && Arrays.stream(layout.parts).allMatch(part -> part >= 0),
                "The files of run %s were split or joined",
                run.id());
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
        return layout.starts[layout.parts.length];
    }

    public String entity() {
        return run.entity();
    }

    public JavaSparkContext context() {
        return context;
    }

    /** Returns how many buckets to shuffle this much data into: enough for each to stay within its size, and to use the cores. */
    public int buckets(long amount, long perBucket) {
        return (int) Math.max(amount / perBucket + 1, Math.min(layout.parts.length, context.defaultParallelism()));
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
                IntStream.range(0, layout.parts.length).boxed().toList(), layout.parts.length);
    }

    public JavaRDD<Cells> keys() {
        return column(Spark.column(table.requireKey()));
    }

    /** Returns a column's value for each customer, as the first field of a row. The job fails if a partition's rows are not in rank order. */
    public JavaRDD<Cells> column(Column column) {
        return inRankOrder(table.rows().select(column, Spark.column("rank")), layout);
    }

    /** @param rows a Dataset whose second column is the rank */
    static JavaRDD<Cells> inRankOrder(Dataset<Row> rows, Layout layout) {
        return Cells.of(rows)
                .mapPartitionsWithIndex(
                        (partition, scan) -> new Iterator<Cells>() {
                            private long rank = layout.firstRank(partition);

                            @Override
                            public boolean hasNext() {
                                return scan.hasNext();
                            }

                            @Override
                            public Cells next() {
                                Cells row = scan.next();
                                if (row.getLong(1) != rank++) {
                                    throw new IllegalStateException(
                                            "A scan of the run gave its rows out of rank order");
                                }
                                return row;
                            }
                        },
                        true);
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
                remedy =
                        " Each offer has its own score and rank, so no rule can use them. Limit an offer by its cost and capacity.";
            } else if (!absent.isEmpty()) {
                String keep = segment == null ? "keep the column" : "add it to keep in segment " + segment;
                remedy = " A rule sees only the columns that the run kept: " + keep + ", and score again.";
            }
            throw ShortlistException.invalid(Message.of("The rule " + Names.quote(rule) + " cannot be applied. ")
                    .then(e.message())
                    .then(remedy));
        }
    }

    /** Returns the {@link KeyIds} of a column's values, or of the customers' keys if the column is null. */
    public JavaRDD<long[]> ids(String rule, @Nullable String column) {
        String name =
                column == null ? table.requireKey() : usingKept(rule, List.of(column), () -> table.column(column));
        return ids.computeIfAbsent(name, unused -> {
            Column key = column == null
                    ? trimmed(table.rows(), name)
                    : usingKept(rule, List.of(name), () -> KeyColumn.of(table, name));
            return keep(perRow(key, 2, KeyIds::of));
        });
    }

    /** Returns the formats (such as the lengths) of the keys that a result of {@link #ids} was hashed from. Call this only after a Spark job has read that result. */
    public KeyForms formsOf(JavaRDD<long[]> read) {
        return KeyForms.union(requireNonNull(formsByRdd.get(read.id())).value());
    }

    /** Returns a column of stored keys ready for matching: text keys are trimmed, and other keys are unchanged. */
    static Column trimmed(Dataset<Row> rows, String key) {
        return rows.schema().apply(key).dataType() instanceof StringType
                ? functions.trim(Spark.column(key))
                : Spark.column(key);
    }

    /** Returns the salted hash of each customer's key. */
    public JavaRDD<long[]> hashes(String salt) {
        long seed = Keys.hash(salt, 0);
        return perRow(
                Spark.column(table.requireKey()),
                1,
                (row, type, keys, unused, hashes, at) -> hashes[at] = row.isNull(0) ? 0 : keys.hash(row, type, seed));
    }

    /** Hashes a row's first field into one or more longs. */
    private interface Hasher extends Serializable {
        void hash(Cells row, Field.Type type, Keys keys, KeyForms forms, long[] hashes, int at);
    }

    private JavaRDD<long[]> perRow(Column column, int width, Hasher hasher) {
        Field.Type type = Field.of(
                        "key", table.rows().select(column).schema().fields()[0].dataType())
                .type();
        Layout shape = layout;
        CollectionAccumulator<KeyForms> seen = context.sc().collectionAccumulator();
        JavaRDD<long[]> all = Partitions.read(column(column), (partition, rows) -> {
            long[] hashes = new long[width * shape.size(partition)];
            Keys keys = new Keys();
            KeyForms own = new KeyForms();
            seen.add(own);
            for (int at = 0; at < hashes.length; at += width) {
                hasher.hash(rows.next(), type, keys, own, hashes, at);
            }
            return hashes;
        });
        formsByRdd.put(all.id(), seen);
        return all;
    }

    public JavaRDD<double[]> scores() {
        return scores.get();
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

    /** Caches an RDD on the executors until the candidates are closed. */
    public <T> JavaRDD<T> keep(JavaRDD<T> values) {
        kept.add(values);
        return values.persist(StorageLevel.MEMORY_AND_DISK());
    }

    @Override
    public void close() {
        kept.forEach(values -> values.unpersist(false));
    }
}
