package dev.shortlist.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Joiner;
import com.google.common.collect.ObjectArrays;
import com.google.common.io.Resources;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;

/** One spark-submit of the job jar that runs many commands, which spares a test the start of a cluster for each. */
public final class SubmittedDriver implements AutoCloseable {
    private final Path directory;
    private final Path log;
    private final Process process;
    private final BufferedReader answers;

    public SubmittedDriver(SparkSubmit submit) throws IOException {
        directory = submit.directory();
        log = Files.createTempFile(directory, "driver", ".log");
        process = submit.with("--class", CommandLoop.class.getName(), "--jars", String.join(",", jars(submit)))
                .command(SparkSubmit.JOB_JAR)
                .directory(directory.toFile())
                .redirectError(log.toFile())
                .start();
        answers = process.inputReader(UTF_8);
    }

    /** Returns the jars that the submission names, and one with the loop. The loop must share the job jar's class loader. */
    private List<String> jars(SparkSubmit submit) throws IOException {
        Path jar = directory.resolve("loop.jar");
        String entry = CommandLoop.class.getName().replace('.', '/') + ".class";
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry(entry));
            Resources.copy(Resources.getResource(entry), out);
        }
        int named = submit.options().indexOf("--jars");
        return named < 0
                ? List.of(jar.toString())
                : List.of(jar.toString(), submit.options().get(named + 1));
    }

    Cli.Result run(Object... arguments) throws IOException {
        process.outputWriter(UTF_8)
                .append(Joiner.on('\t').join(arguments))
                .append('\n')
                .flush();
        String end = answers.lines()
                .filter(line -> line.startsWith(CommandLoop.ENDED))
                .findFirst()
                .orElse(null);
        assertThat(end).as("%s", Files.readString(log)).isNotNull();
        return new Cli.Result(
                Integer.parseInt(end.substring(CommandLoop.ENDED.length())),
                Files.readString(directory.resolve("out.txt")),
                Files.readString(directory.resolve("err.txt")));
    }

    /** The JSON of a command that must succeed. */
    public JsonNode json(Object... arguments) throws IOException {
        Cli.Result result = run(ObjectArrays.concat(arguments, "--json"));
        assertThat(result.status()).as(result.err()).isZero();
        return result.json();
    }

    @Override
    public void close() {
        Stream.concat(process.descendants(), Stream.of(process.toHandle()))
                .toList()
                .forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }
}
