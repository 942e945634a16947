package dev.shortlist.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The archive, unpacked where a user might. */
@Tag("slow")
class InstalledIT {
    @TempDir
    static Path directory;

    private static Path launcher;

    @BeforeAll
    static void unpack() throws Exception {
        launcher = unpackInto(directory);
    }

    /** Returns a link to the launcher. */
    static Path unpackInto(Path directory) throws Exception {
        Path home = Files.createDirectories(directory.resolve("my programs"));
        Cli.Result tar = SparkSubmit.finish(
                new ProcessBuilder(
                        "tar",
                        "xzf",
                        SparkSubmit.ROOT.resolve("api/target/shortlist.tar.gz").toString(),
                        "-C",
                        home.toString(),
                        "--strip-components=1"),
                directory);
        assertThat(tar.status()).as(tar.err()).isZero();
        assertThat(home.resolve("shortlist-job.jar")).exists();
        return Files.createSymbolicLink(directory.resolve("shortlist"), home.resolve("bin/shortlist"));
    }

    private static Cli.Result demo(String javaHome) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(
                launcher.toString(),
                "demo",
                "--customers",
                "20000",
                "--workspace",
                "work " + Path.of(javaHome).getFileName());
        builder.environment().put("JAVA_HOME", javaHome);
        return SparkSubmit.finish(builder, directory);
    }

    @ParameterizedTest
    @ValueSource(strings = {"java.home", "shortlist.newest.java"})
    void itRunsTheDemoWithoutAWarning(String property) throws Exception {
        assumeTrue(!System.getProperty(property, "").isEmpty(), "needs -D" + property);
        Cli.Result result = demo(System.getProperty(property));
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.out()).contains("The list is in", "are synthetic");
        assertThat(result.err()).doesNotContain("WARN");
    }

    @Test
    void aMissingOrOldJavaIsNamed() throws Exception {
        Path old = directory.resolve("jdk-11");
        assertThat(demo(old.toString()).err()).contains("needs Java 17", "JAVA_HOME");
        Files.copy(
                Path.of("/bin/true"),
                Files.createDirectories(old.resolve("bin")).resolve("java"));
        Files.writeString(old.resolve("release"), "JAVA_VERSION=\"11.0.2\"\n");
        assertThat(demo(old.toString()).err()).contains("needs Java 17", "is Java 11");
    }
}
