package dev.shortlist.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;

/** Lists the commands in the help by the task that they serve. */
final class CommandGroups implements CommandLine.IHelpSectionRenderer {
    private static final Map<String, List<String>> GROUPS = ImmutableMap.of(
            "Set up", List.of("demo", "apply", "model", "token", "serve", "generate-completion"),
            "Score customers", List.of("score", "resume", "why", "profile"),
            "Make and send a list",
                    List.of(
                            "preview",
                            "release",
                            "review",
                            "approve",
                            "reject",
                            "export",
                            "undelivered",
                            "cancel",
                            "accept"),
            "Train and measure", List.of("dataset", "evaluate", "report"),
            "Answer a customer's request", List.of("explain", "customer", "erase"),
            "Look after the workspace", List.of("list", "show", "remove", "prune", "audit"));

    @Override
    public String render(CommandLine.Help help) {
        return GROUPS.entrySet().stream()
                .map(group -> "\n" + group.getKey() + ":\n"
                        + help.commandList(Maps.toMap(
                                group.getValue(),
                                name -> requireNonNull(help.allSubcommands().get(name)))))
                .collect(joining());
    }
}
