package dev.shortlist.cli;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Actor;
import dev.shortlist.display.Grid;
import dev.shortlist.export.Csv;
import dev.shortlist.json.Fields;
import dev.shortlist.service.AuditService;
import dev.shortlist.service.Page;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "audit",
        abbreviateSynopsis = true,
        description = "Search the audit log, newest first, or export it as CSV.",
        footer = {
            "  shortlist audit --object \"release 3\"",
            "  shortlist audit --action downloaded --from 2027-01-01 --out downloads.csv"
        })
final class AuditCommand extends Subcommand {
    @Option(names = "--person", paramLabel = "NAME", description = "A token's name, or a person's name or id.")
    @Nullable
    String person;

    @Option(
            names = "--action",
            paramLabel = "WORD",
            description = "Such as approved, downloaded, refused or \"signed in\".")
    @Nullable
    String action;

    @Option(
            names = "--object",
            paramLabel = "TEXT",
            description = "One thing, such as \"release 3\", or a kind, such as release.")
    @Nullable
    String object;

    @Option(names = "--from", paramLabel = "DATE", description = "The first day.")
    @Nullable
    String from;

    @Option(names = "--to", paramLabel = "DATE", description = "The last day.")
    @Nullable
    String to;

    @Option(names = "--limit", paramLabel = "N", description = "How many entries to print. Default: 100.")
    @Nullable
    String limit;

    @Option(names = "--out", paramLabel = "FILE.csv", description = "Write all the matching entries to a new CSV file.")
    private @Nullable Path out;

    @Override
    public Integer call() {
        AuditService.Query query =
                Fields.read(flags("person", "action", "object", "from", "to"), "The search", AuditService.Query::read);
        AuditService audit = existingServices().auditSearch();
        if (out != null) {
            return export(audit, query, out);
        }
        List<AuditService.Entry> entries =
                audit.find(CALLER, query, Fields.read(flags("limit"), "The search", Page::read));
        return print(
                entries,
                () -> entries.isEmpty()
                        ? "No entry matches."
                        : TextTable.of(Grid.of(entries)
                                .column("at", entry -> entry.at().toString())
                                .column("actor", entry -> new Actor(entry.actor()).name())
                                .column("role", AuditService.Entry::role)
                                .column("action", AuditService.Entry::action)
                                .column("subject", entry -> Names.shorten(entry.subject()))
                                .column("detail", entry -> Names.shorten(entry.detail()))
                                .build()));
    }

    private int export(AuditService audit, AuditService.Query query, Path file) {
        try (OutputStream stream = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)) {
            Csv.PLAIN.write(audit.export(CALLER, query), stream);
        } catch (IOException e) {
            throw ShortlistException.invalid(
                    "Cannot write " + file + " (" + e.getClass().getSimpleName()
                            + "). Name a file that does not exist yet, in a folder that does.",
                    e);
        }
        return print(Map.of("out", file.toString()), () -> "The entries are in " + file);
    }
}
