package dev.shortlist.cli;

import com.google.common.collect.ImmutableMap;
import dev.shortlist.json.Fields;
import dev.shortlist.json.Json;
import dev.shortlist.service.TokenService;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "token",
        description = "Make or revoke a token for REST and the console.",
        subcommands = {TokenCommand.Add.class, TokenCommand.Revoke.class},
        footer = {
            "  shortlist token add marketing --role analyst",
            "  shortlist token revoke marketing",
            "  shortlist list tokens"
        })
final class TokenCommand {

    private TokenCommand() {}

    @Command(
            name = "add",
            description = "Make a token, and print it this once.",
            footer = "  shortlist token add marketing --role analyst --expires 90d")
    static final class Add extends Subcommand {
        @Parameters(paramLabel = "NAME", description = "The token's owner, as the audit log will show.")
        private String name;

        @Option(
                names = "--role",
                required = true,
                paramLabel = "admin|analyst|modeler|viewer",
                description = "What the token may do.")
        String role;

        @Option(
                names = "--expires",
                paramLabel = "TIME",
                description = "How long the token works, such as 90d. Default: until it is revoked.")
        @Nullable
        String expires;

        @Override
        public Integer call() {
            TokenService.Request request =
                    Fields.read(flags("role", "expires").put("name", name), "The token", TokenService.Request::read);
            TokenService.Added added = main().services().tokens().add(CALLER, () -> request);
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
