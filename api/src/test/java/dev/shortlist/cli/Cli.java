package dev.shortlist.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.engine.WorkspaceInvariants;
import dev.shortlist.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/** The command line, run in this JVM on a Spark that all tests share. */
public record Cli(Path workspace, String catalog) {
    public Cli {
        WorkspaceInvariants.watch(new Workspace.Address(workspace.toString(), catalog));
    }

    public Cli(Path workspace) {
        this(workspace, null);
    }

    /** How a command ended. */
    public record Result(int status, String out, String err) {
        public JsonNode json() {
            return Json.parse(out.getBytes(UTF_8));
        }
    }

    public Result run(Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = new Main(
                        new PrintStream(out, true, UTF_8),
                        new PrintStream(err, true, UTF_8),
                        master -> EngineTest.SPARK)
                .run(Stream.concat(
                                Arrays.stream(arguments),
                                catalog == null
                                        ? Stream.of("--workspace", workspace)
                                        : Stream.of("--workspace", workspace, "--catalog", catalog))
                        .map(Object::toString)
                        .toArray(String[]::new));
        return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** The JSON of a command that must succeed. */
    public JsonNode json(Object... arguments) {
        Result result =
                run(Stream.concat(Arrays.stream(arguments), Stream.of("--json")).toArray());
        assertThat(result.status).as(result.err).isZero();
        return result.json();
    }

    /** The message of a command that must be refused as the user's mistake. */
    public String refusal(Object... arguments) {
        Result result = run(arguments);
        assertThat(result.status).as(result.err).isEqualTo(2);
        assertThat(result.err).doesNotContain("Exception", "\tat ");
        return result.err;
    }
}
