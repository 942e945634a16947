package dev.shortlist.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.shortlist.ShortlistException;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.model.Corpus;
import dev.shortlist.model.load.PmmlModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged scorer library, in other people's jobs. A run of Shortlist on the same Parquet rows gives the expected scores. */
class LibraryIT {
    private static final Path JAR = SparkSubmit.ROOT.resolve("spark-scorer/target/shortlist-scorer.jar");
    private static final Path JOB = SparkSubmit.ROOT.resolve("spark-scorer/target/shortlist-scorer-tests.jar");
    private static final Path PYTHON = SparkSubmit.ROOT.resolve("python");

    @TempDir
    Path directory;

    /** The scores of a run by key, for each folder of the job's input. */
    private final Map<Path, Map<String, Double>> expected = new LinkedHashMap<>();

    @Test
    void theJarHasNoClassThatCouldClashWithAJobsOwn() throws IOException {
        try (JarFile jar = new JarFile(JAR.toFile())) {
            assertThat(jar.stream()
                            .map(JarEntry::getName)
                            .filter(name -> name.matches(".*[.]class|META-INF/services/.+")))
                    .hasSizeGreaterThan(1000)
                    .allMatch(name -> name.matches("(META-INF/services/)?dev.shortlist.scorer[/.].*"));
        }
    }

    @Test
    void theNewestSparkGivesTheScoresOfARun() throws Exception {
        Path examples = SparkSubmit.ROOT.resolve("examples");
        assertThat(addCase(examples.resolve("bakery.pmml"), examples.resolve("synthetic-customers.csv")))
                .isTrue();
        submit(SparkSubmit.bundled(directory));
    }

    @Test
    @Tag("slow")
    void theOldestSparkGivesTheScoresOfARunOverTheWholeCorpus() throws Exception {
        SparkSubmit spark = SparkSubmit.ofVersion("3.5", directory);
        for (Corpus.Case each : Corpus.cases()) {
            assertThat(addCase(each.model(), each.input()) || !each.get("jpmml").equals("ok"))
                    .as(each.name())
                    .isTrue();
        }
        assertThat(addCase(
                        Corpus.shared("native/xgboost/BinomialClassificationAuditNA.json"),
                        Corpus.shared("native/xgboost/AuditNA.csv")))
                .isTrue();
        assertThat(addCase(
                        Corpus.shared("native/lightgbm/RegressionAutoNA.txt"),
                        Corpus.shared("native/lightgbm/AutoNA.csv")))
                .isTrue();
        submit(spark);
    }

    @ParameterizedTest
    @Tag("slow")
    @ValueSource(strings = {"3.5", "4.0", "4.1", "4.2"})
    void everyMemberThatTheLibraryCallsIsThere(String version) throws IOException {
        assertThat(SparkCalls.missing(JAR, "dev/shortlist/scorer/(?!shaded).*", version))
                .isEmpty();
    }

    @ParameterizedTest
    @Tag("slow")
    @ValueSource(strings = {"3.5", "4.1"})
    void theInstalledWheelWorksWithPySpark(String version) throws Exception {
        Path spark = Daemons.tool("spark-" + version).toRealPath();
        Map<String, String> environment = Map.of(
                "SPARK_HOME", spark.toString(),
                "SPARK_LOCAL_IP", "127.0.0.1",
                "JAVA_TOOL_OPTIONS", Daemons.JVM_OPTIONS,
                "SHORTLIST_JAR", JAR.toString(),
                "SHORTLIST_NATIVE", Corpus.shared("native").toString());
        ProcessBuilder check = new ProcessBuilder(PYTHON.resolve("tests/run").toString(), directory.toString());
        check.environment().putAll(environment);
        Cli.Result result = SparkSubmit.finish(check, directory);
        assertThat(result.status()).as(result.out() + result.err()).isZero();
    }

    /** Prepares a model and its rows for the job, and returns false if Shortlist itself cannot score them. */
    private boolean addCase(Path model, Path csv) throws IOException {
        Path folder =
                Files.createDirectory(directory.resolve(model.getFileName().toString()));
        String output;
        try {
            output = PmmlModel.load(Files.readAllBytes(model))
                    .results()
                    .any()
                    .orElseThrow()
                    .toString();
        } catch (ShortlistException refused) {
            return false;
        }
        Path rows = folder.resolve("rows.parquet");
        EngineTest.SPARK
                .session()
                .read()
                .options(Map.of("header", "true", "inferSchema", "true", "nullValue", "NA"))
                .option("sep", csv.toString().endsWith(".tsv") ? "\t" : ",")
                .csv(csv.toString())
                .limit(500)
                .selectExpr("*", "monotonically_increasing_id() row_id")
                .write()
                .parquet(rows.toString());
        Path scores = folder.resolve("run.csv");
        Cli.Result run = new Cli(directory.resolve("workspace"))
                .run(
                        "score",
                        "--data",
                        rows,
                        "--key",
                        "row_id",
                        "--model",
                        model,
                        "--output",
                        output,
                        "--max-rejects",
                        "100%",
                        "--out",
                        scores);
        if (run.status() != 0) {
            System.out.println(model.getFileName() + ": " + run.err());
            return false;
        }
        Files.copy(model, folder.resolve("model"));
        Files.writeString(folder.resolve("output"), output);
        expected.put(
                folder,
                Corpus.table(scores).stream()
                        .collect(Collectors.toMap(row -> row.get("row_id"), row -> Double.valueOf(row.get("score")))));
        return true;
    }

    private void submit(SparkSubmit spark) throws Exception {
        Cli.Result result = spark.with("--class", "dev.shortlist.scorer.LibraryJob", "--jars", JAR.toString())
                .set("spark.serializer=org.apache.spark.serializer.KryoSerializer")
                .submit(JOB, expected.keySet().toArray());
        assertThat(result.status()).as(result.err()).isZero();
        for (Path folder : expected.keySet()) {
            Map<String, Double> scores = new HashMap<>();
            for (String line : Files.readAllLines(folder.resolve("scored.txt"))) {
                List<String> cells = Splitter.on('\t').splitToList(line);
                assertThat(cells.get(2)).as("the SQL function in %s", folder).isEqualTo(cells.get(1));
                if (cells.get(3).equals("null")) {
                    scores.put(cells.get(0), Double.valueOf(cells.get(1)));
                }
            }
            assertThat(scores).as(folder.toString()).isNotEmpty().isEqualTo(expected.get(folder));
        }
    }
}
