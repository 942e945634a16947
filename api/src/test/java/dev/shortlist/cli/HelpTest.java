package dev.shortlist.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.engine.EngineTest;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class HelpTest {
    private static String printed(String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        PrintStream stream = new PrintStream(out, true, UTF_8);
        assertThat(new Main(stream, stream, master -> EngineTest.SPARK).run(arguments))
                .as(out.toString(UTF_8))
                .isZero();
        return out.toString(UTF_8);
    }

    @Test
    void theHelpPutsEveryCommandUnderATaskAndListsTheExitStatuses() {
        String help = printed("--help");
        assertThat(help)
                .containsSubsequence(
                        "Set up:",
                        "Score customers:",
                        "  score ",
                        "Train and measure:",
                        "  report ",
                        "Exit status:",
                        "The input is at fault");
        assertThat(new CommandLine(new Main(System.out, System.err, master -> EngineTest.SPARK))
                        .getSubcommands()
                        .keySet())
                .hasSize(30)
                .allSatisfy(command -> assertThat(help).containsPattern("\n  " + command + " "));
        assertThat(printed("model", "--help")).contains("Commands:", "  alias ").doesNotContain("Set up:");
    }

    @Test
    void itTellsItsVersionAndWritesAScriptForShellCompletion() {
        assertThat(printed("--version")).matches("Shortlist \\d+\\.\\d+\\.\\d+\\S*\\s*");
        assertThat(printed("generate-completion")).contains("complete -F _complete_shortlist", "--max-rejects");
    }
}
