package dev.shortlist.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import dev.shortlist.run.rank.Ranker;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Runs the packaged job jar through spark-submit, with executors in JVMs of their own. */
public record SparkSubmit(Path home, Path directory, String master) {
    private static final String TWO_EXECUTORS = "local-cluster[2,1,1024]";
    public static final Path ROOT = Path.of(System.getProperty("shortlist.root"));

    /** What the job jar must bring for itself, and so is kept from the cluster's jars. */
    private static final Pattern OURS = Pattern.compile(
            "shortlist|jpmml|pmml|jaxb|jdbi|flyway|picocli|sqlite|postgresql|mariadb|Hikari|javalin|jetty|micrometer");

    /** The Spark that Shortlist is built with, laid out as a distribution. */
    public static SparkSubmit bundled(Path directory) throws IOException {
        Path jars = Files.createDirectories(directory.resolve("spark/jars"));
        for (String entry :
                Splitter.on(File.pathSeparator).split(Files.readString(ROOT.resolve("api/target/classpath")))) {
            Path jar = Path.of(entry);
            if (!OURS.matcher(jar.getFileName().toString()).find()) {
                Files.createSymbolicLink(jars.resolve(jar.getFileName()), jar);
            }
        }
        return new SparkSubmit(jars.getParent(), directory, TWO_EXECUTORS);
    }

    /** A real distribution. Skips the calling test if -Dshortlist.spark.home is not set. */
    public static SparkSubmit installed(Path directory) {
        String home = System.getProperty("shortlist.spark.home", "");
        assumeTrue(!home.isEmpty(), "needs -Dshortlist.spark.home");
        return new SparkSubmit(Path.of(home), directory, TWO_EXECUTORS);
    }

    public Cli.Result run(Object... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(
                Files.exists(home.resolve("bin/spark-submit"))
                        ? List.of(home.resolve("bin/spark-submit").toString())
                        : List.of(
                                Path.of(System.getProperty("java.home"), "bin/java")
                                        .toString(),
                                "@" + ROOT.resolve("config/jvm.options"),
                                "-cp",
                                home + "/jars/*",
                                "org.apache.spark.deploy.SparkSubmit"));
        command.addAll(List.of(
                "--master",
                master,
                "--conf",
                "spark.ui.enabled=false",
                "--conf",
                Ranker.MIN_RANGES + "=7",
                ROOT.resolve("api/target/shortlist-job.jar").toString()));
        Arrays.stream(arguments).map(Object::toString).forEach(command::add);
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment()
                .putAll(Map.of(
                        "SPARK_HOME", home.toString(), "SPARK_SCALA_VERSION", "2.13", "SPARK_LOCAL_IP", "127.0.0.1"));
        return finish(builder, directory);
    }

    /** Runs a process to its end. */
    public static Cli.Result finish(ProcessBuilder builder, Path directory) throws IOException, InterruptedException {
        Path out = Files.createTempFile(directory, "out", ".txt");
        Path err = Files.createTempFile(directory, "err", ".txt");
        Process process = builder.directory(directory.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        try {
            assertThat(process.waitFor(5, TimeUnit.MINUTES))
                    .as("%s ends", builder.command())
                    .isTrue();
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
        return new Cli.Result(process.exitValue(), Files.readString(out), Files.readString(err));
    }
}
