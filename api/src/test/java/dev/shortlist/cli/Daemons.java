package dev.shortlist.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Servers on loopback, each in a JVM of its own, which are killed when this is closed. */
public final class Daemons implements AutoCloseable {
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin/java").toString();

    /** The options that make a short-lived JVM quick. The root pom gives the reasons. */
    static final String JVM_OPTIONS = System.getProperty("shortlist.jvm.options");

    private final Path directory;
    private final List<Process> processes = new ArrayList<>();

    public Daemons(Path directory) {
        this.directory = directory;
    }

    /** One of the programs that .ci/tools installs. Skips the calling test if -Dshortlist.tools is not set. */
    public static Path tool(String name) {
        String tools = System.getProperty("shortlist.tools", "");
        assumeTrue(!tools.isEmpty(), "needs -Dshortlist.tools");
        return Path.of(tools, name);
    }

    public static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }

    static ProcessBuilder java(String classpath, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(
                        Stream.of(
                                JAVA,
                                "@" + SparkSubmit.ROOT.resolve("config/jvm.options"),
                                "-Xmx768m",
                                "-cp",
                                classpath),
                        Stream.of(arguments))
                .toList());
        builder.environment().put("JAVA_TOOL_OPTIONS", JVM_OPTIONS);
        return builder;
    }

    /** Returns once its output has the text {@code ready}. */
    public void start(ProcessBuilder builder, String ready) throws IOException {
        Path log = Files.createTempFile(directory, "daemon", ".log");
        Process process =
                builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        processes.add(process);
        org.awaitility.Awaitility.await()
                .atMost(Duration.ofMinutes(3))
                .until(() -> !process.isAlive() || Files.readString(log).contains(ready));
        assertThat(log).content().contains(ready);
    }

    /**
     * A standalone cluster with a one-core worker at each of two addresses, which Spark takes for two machines. Returns
     * its URL.
     */
    public String standaloneSpark(Path home) throws IOException {
        int port = freePort();
        String master = "spark://127.0.0.1:" + port;
        start(
                sparkClass(
                        home,
                        "master.Master",
                        "--host",
                        "127.0.0.1",
                        "--port",
                        Integer.toString(port),
                        "--webui-port",
                        "0"),
                "ALIVE");
        for (String host : List.of("127.0.0.1", "127.0.0.2")) {
            start(
                    sparkClass(
                            home,
                            "worker.Worker",
                            "--host",
                            host,
                            "--webui-port",
                            "0",
                            "--cores",
                            "1",
                            "--memory",
                            "2g",
                            "--work-dir",
                            directory.resolve("work-" + host).toString(),
                            master),
                    "Successfully registered");
        }
        return master;
    }

    private static ProcessBuilder sparkClass(Path home, String name, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(
                Lists.asList(home.resolve("bin/spark-class").toString(), "org.apache.spark.deploy." + name, arguments));
        builder.environment().putAll(Map.of("SPARK_HOME", home.toString(), "JAVA_TOOL_OPTIONS", JVM_OPTIONS));
        return builder;
    }

    @Override
    public void close() {
        processes.forEach(daemon -> Stream.concat(daemon.descendants(), Stream.of(daemon.toHandle()))
                .toList()
                .forEach(ProcessHandle::destroyForcibly));
        processes.forEach(daemon -> daemon.onExit().join());
    }
}
