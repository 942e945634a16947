package dev.shortlist.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows docs/tutorial.md in a shell. In the output that it shows, three dots stand for any text. */
@Tag("slow")
class TutorialIT {
    private static final Pattern COMMAND_AND_OUTPUT = Pattern.compile("(?m)^    \\$ (.*)\n((?:\n?    (?!\\$ ).*\n)*)");

    @TempDir
    Path directory;

    private Path folder;

    @Test
    void everyCommandPrintsWhatIsShownAndThePythonExampleReadsTheSameRanking() throws Exception {
        folder = directory;
        shell("cp -r \"$ROOT/examples\" . && rm -rf examples/tutorial/.shortlist");
        folder = directory.resolve("examples/tutorial");
        String tutorial = Files.readString(SparkSubmit.ROOT.resolve("docs/tutorial.md"));
        assertThat(tutorial)
                .contains(Files.readString(folder.resolve("shortlist.yaml")).indent(4));

        List<MatchResult> steps = COMMAND_AND_OUTPUT.matcher(tutorial).results().toList();
        assertThat(steps).hasSize(8);
        for (MatchResult step : steps) {
            String shown = Splitter.on("...")
                    .splitToStream(step.group(2).replaceAll("(?m)^    ", ""))
                    .map(Pattern::quote)
                    .collect(joining(".*", "(?s)", ""));
            assertThat(shell(step.group(1))).as(step.group(1)).matches(shown);
        }

        Process server = Launcher.of("serve --port 0 --json")
                .directory(folder.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            JsonNode start =
                    new ObjectMapper().createParser(server.getInputStream()).readValueAsTree();
            assertThat(shell("TOKEN=" + start.path("token").asText() + " python3 ../top_customers.py "
                            + start.path("url").asText() + " adults bakery"))
                    .startsWith("1 113 0.6577585083573214\n")
                    .hasLineCount(10);
        } finally {
            server.destroyForcibly().waitFor();
        }
    }

    private String shell(String command) throws Exception {
        ProcessBuilder builder = new ProcessBuilder("bash", "-c", command);
        builder.environment().put("ROOT", SparkSubmit.ROOT.toString());
        builder.environment().merge("PATH", SparkSubmit.ROOT.toString(), (path, root) -> root + ":" + path);
        Cli.Result result = SparkSubmit.finish(builder, folder);
        assertThat(result.status()).as("%s: %s", command, result.err()).isZero();
        return result.out();
    }
}
