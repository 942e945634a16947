package dev.shortlist.cli;

import dev.shortlist.json.Json;
import dev.shortlist.privacy.CustomerRecord;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "customer",
        description = "Show all that the workspace holds under one key, as for an access request.",
        footer = {"  shortlist customer 1042 --json", "  shortlist customer H17 --entity household"})
final class CustomerCommand extends Subcommand {
    static final String ENTITY = "What the key stands for. Default: customer, or the workspace's only entity.";

    @Parameters(paramLabel = "KEY", description = "The customer's key.")
    private String key;

    @Option(names = "--entity", paramLabel = "NAME", description = ENTITY)
    private @Nullable String entity;

    @Override
    public Integer call() {
        CustomerRecord found = existingServices().customers().find(CALLER, key, entity);
        return print(found, () -> Json.yaml(found));
    }
}
