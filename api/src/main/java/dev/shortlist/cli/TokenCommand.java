package dev.shortlist.cli;

import com.google.common.collect.ImmutableMap;
import dev.shortlist.access.Role;
import dev.shortlist.json.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "token",
        description = "Make or revoke a token for REST.",
        subcommands = {TokenCommand.Add.class, TokenCommand.Revoke.class},
        footer = {
            "  shortlist token add marketing --role analyst",
            "  shortlist token revoke marketing",
            "  shortlist list tokens"
        })
final class TokenCommand {
    private record Added(String token, String name, String role) {}

    private TokenCommand() {}

    @Command(
            name = "add",
            description = "Make a token, and print it this once.",
            footer = "  shortlist token add marketing --role analyst")
    static final class Add extends Subcommand {
        @Parameters(paramLabel = "NAME", description = "The token's owner, as the audit log will show.")
        private String name;

        @Option(
                names = "--role",
                required = true,
                paramLabel = "admin|modeler|analyst",
                description = "What the token may do.")
        private String role;

        @Override
        public Integer call() {
            Role parsed = Role.parse(role);
            Added added = new Added(main().services().tokens().add(CALLER, name, parsed), name, parsed.toString());
            return main().printAlways(added, () -> Json.tree(added).toPrettyString());
        }
    }

    @Command(
            name = "revoke",
            description = "Stop a token from working, at once.",
            footer = "  shortlist token revoke marketing")
    static final class Revoke extends Subcommand {
        @Parameters(paramLabel = "NAME")
        private String name;

        @Override
        public Integer call() {
            existingServices().tokens().remove(CALLER, name);
            return print(ImmutableMap.of("name", name, "change", "revoked"), () -> "token " + name + ": revoked");
        }
    }
}
