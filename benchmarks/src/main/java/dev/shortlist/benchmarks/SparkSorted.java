package dev.shortlist.benchmarks;

import dev.shortlist.model.Batch;
import dev.shortlist.model.Input;
import dev.shortlist.model.RankBy;
import dev.shortlist.model.Scorer;
import dev.shortlist.model.ScoringModel;
import dev.shortlist.registry.BatchFeeder;
import dev.shortlist.registry.ModelFiles;
import dev.shortlist.run.RunRequest;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.spark.Cells;
import dev.shortlist.spark.Splits;
import dev.shortlist.storage.Folder;
import dev.shortlist.text.TextFormat;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Our reader and kernel, then Spark's own {@code orderBy} and Parquet writer. It gives no ranks and makes no checks. The scores
 * are cached, since {@code orderBy} reads its input twice.
 */
final class SparkSorted {
    private static final int BATCH_ROWS = 1024;

    private record Scored(long[] keys, double[] scores) implements Serializable {}

    private SparkSorted() {}

    static void run(Bench bench, String data, String out) {
        Folder folder = bench.engine().folder();
        String model = bench.engine()
                .resolve(RunRequest.of("customers", "audit", RunSpec.Options.DEFAULT))
                .sha256();
        List<String> inputs =
                scorer(folder, model).inputs().stream().map(Input::name).toList();
        Dataset<Row> rows = bench.spark()
                .read()
                .parquet(data)
                .select(Stream.concat(Stream.of("id"), inputs.stream())
                        .map(name -> functions.col(name).as("_" + name))
                        .toArray(Column[]::new));
        List<DataType> types = Arrays.stream(rows.schema().fields())
                .skip(1)
                .map(StructField::dataType)
                .toList();
        Splits splits =
                new Splits(rows, IntStream.rangeClosed(1, inputs.size()).boxed().collect(Collectors.toSet()));
        JavaRDD<Scored> scored = splits.map(splits.all(), (split, read) -> {
                    Scoring sink = new Scoring(scorer(folder, model), types);
                    read.accept(sink);
                    return new Scored(
                            sink.keys.build().toArray(), sink.scores.build().toArray());
                })
                .cache();
        ((org.apache.spark.sql.classic.SparkSession) bench.spark())
                .internalCreateDataFrame(
                        scored.flatMap(SparkSorted::rowsOf).rdd(), StructType.fromDDL("id long, score double"), false)
                .orderBy(functions.desc("score"), functions.xxhash64(functions.col("id")))
                .write()
                .mode("overwrite")
                .parquet(out);
        scored.unpersist();
    }

    private static Scorer scorer(Folder folder, String sha256) {
        ScoringModel model = new ModelFiles(folder).load(sha256);
        return model.scorer(new Scorer.Request(model.results().resolve(RankBy.DEFAULT), List.of()));
    }

    private static Iterator<InternalRow> rowsOf(Scored piece) {
        UnsafeRowWriter row = new UnsafeRowWriter(2);
        row.reset();
        return IntStream.range(0, piece.keys.length)
                .<InternalRow>mapToObj(i -> {
                    row.write(0, piece.keys[i]);
                    row.write(1, piece.scores[i]);
                    return row.getRow();
                })
                .iterator();
    }

    private static final class Scoring implements Splits.Sink {
        final LongStream.Builder keys = LongStream.builder();
        final DoubleStream.Builder scores = DoubleStream.builder();
        private final Batch batch;
        private final BatchFeeder feeder;
        private int filled;

        Scoring(Scorer scorer, List<DataType> types) {
            batch = scorer.newBatch(TextFormat.TYPED, BATCH_ROWS);
            feeder = new BatchFeeder(
                    batch, types, IntStream.rangeClosed(1, types.size()).toArray());
        }

        @Override
        public void add(Cells row) {
            keys.add(row.getLong(0));
            feeder.feed(row, filled++);
            if (filled == BATCH_ROWS) {
                endBatch();
            }
        }

        @Override
        public void endBatch() {
            feeder.complete();
            batch.score(filled);
            IntStream.range(0, filled).mapToDouble(batch::scoreOf).forEach(scores);
            batch.clear();
            filled = 0;
        }
    }
}
