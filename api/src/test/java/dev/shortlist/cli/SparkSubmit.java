package dev.shortlist.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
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
import java.util.stream.Stream;

/**
 * Runs the packaged job jar through spark-submit, with executors in JVMs of their own.
 *
 * @param options of spark-submit
 */
public record SparkSubmit(
        Path home, Path directory, String master, List<String> options, Map<String, String> environment) {
    private static final String TWO_EXECUTORS = "local-cluster[2,1,1024]";
    public static final Path ROOT = Path.of(System.getProperty("shortlist.root"));
    static final Path JOB_JAR = ROOT.resolve("api/target/shortlist-job.jar");

    /** What the job jar must bring for itself, and so is kept from the cluster's jars. */
    private static final Pattern OURS = Pattern.compile(
            "shortlist|jpmml|pmml|jaxb|jdbi|flyway|picocli|sqlite|postgresql|mariadb|Hikari|javalin|jetty|micrometer|delta|jdk8|fastexcel|aalto|stax2|re2j");

    public SparkSubmit(Path home, Path directory, String master) {
        this(home, directory, master, List.of(), Map.of());
    }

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

    /** A real distribution of Spark 4.1. */
    public static SparkSubmit installed(Path directory) {
        return ofVersion("4.1", directory);
    }

    static SparkSubmit ofVersion(String version, Path directory) {
        return new SparkSubmit(Daemons.tool("spark-" + version), directory, TWO_EXECUTORS);
    }

    SparkSubmit on(String otherMaster) {
        return new SparkSubmit(home, directory, otherMaster, options, environment);
    }

    SparkSubmit with(String... more) {
        return new SparkSubmit(
                home,
                directory,
                master,
                Stream.concat(options.stream(), Stream.of(more)).toList(),
                environment);
    }

    /** @param settings each as KEY=VALUE */
    SparkSubmit set(String... settings) {
        return with(Stream.of(settings)
                .flatMap(setting -> Stream.of("--conf", setting))
                .toArray(String[]::new));
    }

    SparkSubmit withEnvironment(Map<String, String> variables) {
        return new SparkSubmit(home, directory, master, options, variables);
    }

    public Cli.Result run(Object... arguments) throws IOException, InterruptedException {
        return submit(JOB_JAR, arguments);
    }

    /** The JSON of a command that must succeed. */
    JsonNode json(Object... arguments) throws IOException, InterruptedException {
        Cli.Result result =
                run(Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray());
        assertThat(result.status()).as(result.err()).isZero();
        return result.json();
    }

    Cli.Result submit(Path jar, Object... arguments) throws IOException, InterruptedException {
        return finish(command(jar, arguments), directory);
    }

    ProcessBuilder command(Path jar, Object... arguments) {
        List<String> command = new ArrayList<>(
                Files.exists(home.resolve("bin/spark-submit"))
                        ? List.of(home.resolve("bin/spark-submit").toString())
                        : List.of(
                                Daemons.JAVA,
                                "@" + ROOT.resolve("config/jvm.options"),
                                "-cp",
                                home + "/jars/*",
                                "org.apache.spark.deploy.SparkSubmit"));
        command.addAll(
                List.of("--master", master, "--conf", "spark.ui.enabled=false", "--conf", Ranker.MIN_RANGES + "=7"));
        command.addAll(options);
        command.add(jar.toString());
        Arrays.stream(arguments).map(Object::toString).forEach(command::add);
        ProcessBuilder builder = new ProcessBuilder(command);

        builder.environment()
                .putAll(Map.of(
                        "SPARK_HOME",
                        home.toString(),
                        "SPARK_SCALA_VERSION",
                        home.endsWith("spark-3.5") ? "2.12" : "2.13",
                        "SPARK_LOCAL_IP",
                        "127.0.0.1",
                        "JAVA_TOOL_OPTIONS",
                        Daemons.JVM_OPTIONS));
        builder.environment().putAll(environment);
        return builder;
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
