package dev.shortlist.cli;

import com.google.common.collect.ImmutableMap;
import dev.shortlist.service.Kind;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "remove",
        description = "Remove one item, such as a segment or a run, unless another item uses it.",
        footer = {"  shortlist remove segment women-30-40", "  shortlist remove run 12"})
final class RemoveCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "KIND", description = ListCommand.KINDS)
    private String kindName;

    @Parameters(index = "1", paramLabel = "NAME", description = "Its name or number.")
    private String name;

    @Override
    public Integer call() {
        Kind<?> kind = existingServices().kind(kindName);
        kind.remove(CALLER, name);
        return print(
                ImmutableMap.of("kind", kind.name(), "name", name, "change", "removed"),
                () -> kind.name() + " " + name + ": removed");
    }
}
