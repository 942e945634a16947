package dev.shortlist.campaign.selection;

import com.google.common.base.Preconditions;
import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.ranking.Keys;
import dev.shortlist.rows.Field;
import dev.shortlist.rows.StoredRows;
import dev.shortlist.run.Run;
import dev.shortlist.run.Spelling;
import dev.shortlist.source.Reading;
import dev.shortlist.source.Scan;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Spark;
import dev.shortlist.text.Names;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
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
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;

/**
 * A run laid out for selection: one partition for each of its files, in rank order within.
 *
 * <p>Whatever is known of the customers, a column or a rule's answers, is one array for each partition, so two such
 * things are put together by position, with no join. Only keys that must meet other keys are shuffled.
 */
public final class Board implements AutoCloseable {
    /**
     * Where the ranks lie.
     *
     * @param parts by partition, the index of its file among the run's
     * @param starts by that index, how many rows come before; and last, how many there are
     */
    public record Layout(int[] parts, long[] starts) implements Serializable {
        long firstRank(int partition) {
            return starts[parts[partition]] + 1;
        }

        List<Integer> inRankOrder() {
            return IntStream.range(0, parts.length)
                    .boxed()
                    .sorted(Comparator.comparingLong(this::firstRank))
                    .toList();
        }

        public int size(int partition) {
            return (int) (starts[parts[partition] + 1] - starts[parts[partition]]);
        }
    }

    private final Run run;
    private final Table table;
    private final Layout layout;
    private final JavaSparkContext context;
    private final List<JavaRDD<?>> kept = new ArrayList<>();
    private final Map<String, JavaRDD<long[]>> ids = new HashMap<>();

    public Board(ScoringEngine engine, Run run) {
        this.run = run;
        context = engine.spark().context();
        StoredRows scores = run.scores(engine.folder()).rows();
        SparkSession session = engine.spark().session().newSession();
        Stream.of("maxPartitionBytes", "openCostInBytes")
                .forEach(setting -> session.conf().set("spark.sql.files." + setting, "1t"));
        String key = scores.fields().get(0).name();
        Dataset<Row> rows = scores.dataset(session, engine.folder()).withColumnRenamed(StoredRows.KEY, key);
        Spelling spelling = run.published().spelling();
        table = new Table(
                "run " + run.id(),
                rows,
                List.of(rows.columns()),
                Set.copyOf(spelling.cells()),
                key,
                spelling.format(),
                Scan::piece,
                Reading.OF_STORED_ROWS);
        List<String> files = scores.parts().stream()
                .map(part -> engine.folder().resolve(part.file()).name())
                .toList();
        long[] starts = new long[files.size() + 1];
        Arrays.setAll(
                starts,
                part -> part == 0
                        ? 0
                        : starts[part - 1] + scores.parts().get(part - 1).rows());
        layout = new Layout(
                Arrays.stream(rows.queryExecution().toRdd().partitions())
                        .mapToInt(partition -> files.indexOf(
                                ((FilePartition) partition).files()[0].toPath().getName()))
                        .toArray(),
                starts);
        Preconditions.checkState(
                layout.parts.length == files.size(), "The files of run %s were split or joined", run.id());
    }

    public Run run() {
        return run;
    }

    public Layout layout() {
        return layout;
    }

    Table table() {
        return table;
    }

    long count() {
        return layout.starts[layout.parts.length];
    }

    String entity() {
        return run.entity();
    }

    JavaSparkContext context() {
        return context;
    }

    /** The same answer for every customer. */
    JavaRDD<byte[]> filled(byte answer) {
        Layout shape = layout;
        return partitions().map(partition -> {
            byte[] answers = new byte[shape.size(partition)];
            Arrays.fill(answers, answer);
            return answers;
        });
    }

    /** The number of each partition. */
    public JavaRDD<Integer> partitions() {
        return context.parallelize(
                IntStream.range(0, layout.parts.length).boxed().toList(), layout.parts.length);
    }

    public JavaRDD<InternalRow> keys() {
        return rows(Spark.column(table.requireKey()));
    }

    JavaRDD<InternalRow> rows(Column column) {
        // The filter lets callers who know the count skip hasNext, without which Spark's own iterator yields nothing.
        return table.rows().select(column).queryExecution().toRdd().toJavaRDD().filter(row -> true);
    }

    /** Does something with the kept columns, and says how to keep one that is not there. */
    <T> T usingKept(String rule, Supplier<T> use) {
        try {
            return use.get();
        } catch (ShortlistException e) {
            String segment = run.spec().segmentName();
            String remedy = !e.getMessage().contains("There is no column")
                    ? ""
                    : " A rule sees only the columns that the run kept: "
                            + (segment == null ? "name it with --keep" : "add it to keep in segment " + segment)
                            + ", and score again.";
            throw ShortlistException.invalid(Message.of("The rule " + Names.quote(rule) + " cannot be applied. ")
                    .then(e.message())
                    .then(remedy));
        }
    }

    /** The {@link Ids} of a column's values, or of the keys. */
    JavaRDD<long[]> ids(String rule, @Nullable String column) {
        String name = column == null ? table.requireKey() : usingKept(rule, () -> table.column(column));
        return ids.computeIfAbsent(
                name,
                unused -> keep(perRow(
                        column == null ? trimmed(table.rows(), name) : usingKept(rule, () -> Keys.of(table, name)),
                        2,
                        Ids::of)));
    }

    /** A column of stored keys as their identity. */
    static Column trimmed(Dataset<Row> rows, String key) {
        return rows.schema().apply(key).dataType() instanceof StringType
                ? functions.trim(Spark.column(key))
                : Spark.column(key);
    }

    /** For each key, its hash with this salt. */
    JavaRDD<long[]> hashes(String salt) {
        long seed = Keys.hash(salt, 0);
        return perRow(
                Spark.column(table.requireKey()),
                1,
                (row, type, keys, hashes, at) -> hashes[at] = keys.hash(row, type, seed));
    }

    /** Turns a row's first cell into some longs. */
    private interface Hasher extends Serializable {
        void hash(InternalRow row, Field.Type type, Keys keys, long[] hashes, int at);
    }

    private JavaRDD<long[]> perRow(Column column, int width, Hasher hasher) {
        Field.Type type = Field.of(
                        "key", table.rows().select(column).schema().fields()[0].dataType())
                .type();
        Layout shape = layout;
        return rows(column)
                .mapPartitionsWithIndex(
                        (partition, rows) -> {
                            long[] hashes = new long[width * shape.size(partition)];
                            Keys keys = new Keys();
                            for (int at = 0; at < hashes.length; at += width) {
                                hasher.hash(rows.next(), type, keys, hashes, at);
                            }
                            return List.of(hashes).iterator();
                        },
                        true);
    }

    JavaRDD<double[]> scores() {
        Layout shape = layout;
        return keep(rows(Spark.column("score"))
                .mapPartitionsWithIndex(
                        (partition, rows) -> {
                            double[] scores = new double[shape.size(partition)];
                            Arrays.setAll(scores, row -> rows.next().getDouble(0));
                            return List.of(scores).iterator();
                        },
                        true));
    }

    /** Keeps something on the executors until the board is closed. */
    <T> JavaRDD<T> keep(JavaRDD<T> values) {
        kept.add(values);
        return values.persist(StorageLevel.MEMORY_AND_DISK());
    }

    @Override
    public void close() {
        kept.forEach(values -> values.unpersist(false));
    }
}
