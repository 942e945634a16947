package dev.shortlist.benchmarks;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Makes the data for the benchmark of the scorer library, and submits {@code benchmarks/library.py} to the Spark in SPARK_HOME. */
final class Library {
    private static final int WIDE_COLUMNS = 200;

    /** The jars of the class path that the JPMML peer needs. */
    private static final Pattern JPMML =
            Pattern.compile(".*/(jpmml|glassfish/jaxb|istack|jakarta/(xml|activation))/.*");

    private Library() {}

    static void run(long rows) throws IOException, InterruptedException {
        Path scratch = Benchmarks.scratch();
        Path pmml = Files.write(scratch.resolve("PyXGBoostAudit.pmml"), Workload.corpusModel("PyXGBoostAudit"));
        List<String> data;
        try (Bench bench = Bench.open()) {
            data = List.of(bench.parquet(rows, "id"), wide(bench, rows / 20));
        }
        String peer = Splitter.on(File.pathSeparator)
                .splitToStream(System.getProperty("java.class.path"))
                .filter(JPMML.asMatchPredicate())
                .collect(joining(File.pathSeparator));
        ProcessBuilder submit = new ProcessBuilder(
                System.getenv("SPARK_HOME") + "/bin/spark-submit",
                "--master",
                "local[2]",
                "--driver-memory",
                "4g",
                "--conf",
                "spark.log.level=ERROR",
                "--jars",
                "spark-scorer/target/shortlist-scorer.jar",
                "--driver-class-path",
                "benchmarks/target/classes" + File.pathSeparator + peer,
                "--driver-java-options",
                "-Dshortlist.pmml=" + pmml,
                "benchmarks/library.py",
                data.get(0),
                data.get(1),
                pmml.toString(),
                Workload.shared()
                        .resolve("native/xgboost/BinomialClassificationAudit.ubj")
                        .toString(),
                scratch.resolve("library-out").toString());
        submit.environment()
                .put("PYTHONPATH", Path.of("python").toAbsolutePath().toString());
        Preconditions.checkState(submit.inheritIO().start().waitFor() == 0, "The benchmark's job failed");
    }

    /** Returns a folder of customers with further columns of whole numbers, fractions and short texts. */
    private static String wide(Bench bench, long rows) throws IOException {
        Path folder = Benchmarks.scratch().resolve("customers-" + rows + "-wide");
        if (!Files.exists(folder.resolve("_SUCCESS"))) {
            Dataset<Row> customers = bench.customers(rows);
            List<String> kinds =
                    List.of("pmod(hash(id, %d), 1000)", "rand(%d)", "concat('kind ', pmod(hash(id, %d), 50))");
            Stream<String> further = IntStream.range(customers.columns().length, WIDE_COLUMNS)
                    .mapToObj(i -> kinds.get(i % kinds.size()).formatted(i) + " column_" + i);
            customers
                    .selectExpr(Stream.concat(Stream.of("*"), further).toArray(String[]::new))
                    .write()
                    .mode("overwrite")
                    .parquet(folder.toString());
        }
        return folder.toString();
    }
}
