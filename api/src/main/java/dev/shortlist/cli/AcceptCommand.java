package dev.shortlist.cli;

import static dev.shortlist.display.Numbers.count;

import dev.shortlist.catalog.Ref;
import dev.shortlist.service.FeedService;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "accept",
        description = "Accept the smaller size of a segment or source as normal, after it stopped a list by shrinking.",
        footer = {"  shortlist accept segment opted-out", "  shortlist accept source mail-log"})
final class AcceptCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "segment|source")
    private String kind;

    @Parameters(index = "1", paramLabel = "NAME")
    private String name;

    @Override
    public Integer call() {
        FeedService.Accepted accepted =
                existingServices().feeds().accept(CALLER, new Ref(kind, name)).get();
        return print(
                accepted,
                () -> kind + " " + name + ": its size of "
                        + count(accepted.size()) + " is accepted. At its largest it had "
                        + count(accepted.largestBefore()) + ".");
    }
}
