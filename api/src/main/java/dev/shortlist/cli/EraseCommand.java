package dev.shortlist.cli;

import static dev.shortlist.Texts.formatted;
import static java.util.stream.Collectors.joining;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.erasure.Erasures;
import dev.shortlist.privacy.Eraser;
import dev.shortlist.privacy.ErasureReceipt;
import dev.shortlist.service.ErasureService;
import dev.shortlist.storage.Folder;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "erase",
        abbreviateSynopsis = true,
        description =
                "Remove customers from all that is stored, and from every later run and list. It cannot be undone, and is safe to repeat.",
        footer = {
            "  shortlist erase 1042 --dry-run",
            "  shortlist erase 1042",
            "  shortlist erase --from requests.csv",
            "  shortlist erase --replay /old/workspace/erasures"
        })
final class EraseCommand extends Subcommand {
    @Parameters(paramLabel = "KEY", arity = "0..*", description = "A customer's key, exactly as in the source.")
    private List<String> keys = new ArrayList<>();

    @Option(names = "--from", paramLabel = "FILE.csv", description = "A file of up to a million keys.")
    private @Nullable String file;

    @Option(names = "--entity", paramLabel = "NAME", description = CustomerCommand.ENTITY)
    private @Nullable String entity;

    @Option(
            names = "--replay",
            paramLabel = "DIR",
            description = "After restoring a backup, apply the erasures that this folder records.")
    private @Nullable String replay;

    @Option(names = "--confirm", description = "Go ahead even if a key looks like a misspelling of a stored key.")
    private boolean confirm;

    @Option(names = "--dry-run", description = "Say which runs and releases hold the keys, and erase nothing.")
    private boolean dryRun;

    @Mixin
    private CsvOptions csv;

    @Override
    public Integer call() {
        if (replay != null && (dryRun || file != null || entity != null || !keys.isEmpty())) {
            throw ShortlistException.invalid("--replay takes no keys, file, entity or --dry-run.");
        }
        if (keys.stream().anyMatch(key -> key.toLowerCase(Locale.ROOT).endsWith(".csv"))) {
            throw ShortlistException.invalid("That looks like a file, and not a key. Name a file of keys with --from.");
        }
        ErasureService erasures = existingServicesWithSpark().erasures();
        if (replay != null) {
            List<ErasureService.View> all = erasures.replay(CALLER, Folder.at(replay));
            return print(
                    Map.of("erasures", all),
                    () -> all.stream().map(EraseCommand::text).collect(joining("\n")));
        }
        List<String> listed = file == null ? List.of() : erasures.keysIn(csv.source(file, null), entity);
        ErasureService.Request request = new ErasureService.Request(
                Stream.concat(keys.stream(), listed.stream()).toList(), entity, confirm);
        if (dryRun) {
            Eraser.DryRun found = erasures.dryRun(CALLER, request);
            return print(
                    found,
                    () -> formatted(
                            "This dry run erased nothing. Of %,d key(s) of entity %s, %,d were erased earlier, and %,d are in the runs %s and the releases %s.%nAn erasure also takes their rows out of uploaded files.",
                            found.keys(),
                            Names.shorten(found.entity()),
                            found.alreadyErased(),
                            found.found(),
                            found.runs(),
                            found.releases()));
        }
        ErasureService.View done =
                erasures.erase(CALLER, erasures.prepare(CALLER, () -> request)).get();
        return print(done, () -> text(done));
    }

    static String text(ErasureService.View erasure) {
        ErasureReceipt receipt = erasure.receipt();
        ErasureReceipt.Removed removed = receipt.removed();
        ErasureReceipt.Cleanup cleanup = receipt.cleanup();
        StringBuilder text = new StringBuilder(formatted(
                "Erasure %d of %,d key(s) of entity %s: %s%nRemoved %,d score(s), %,d reject(s) and %,d sampled row(s) from %,d run(s), and %,d decision(s) from %,d release(s).%n",
                erasure.erasure(),
                receipt.keys(),
                Names.shorten(erasure.entity()),
                erasure.status(),
                removed.scores(),
                removed.rejects(),
                removed.samples(),
                receipt.runs().size(),
                removed.decisions(),
                receipt.releases().size()));
        cleanup.uploadedRows()
                .forEach((source, rows) ->
                        text.append(formatted("Removed %,d row(s) from the uploads of source %s.%n", rows, source)));
        if (receipt.alreadyErased() > 0) {
            text.append(formatted(
                    "Erased before: %,d. The earlier receipts have their exports: shortlist list erasures%n",
                    receipt.alreadyErased()));
        }
        long unknown = receipt.keys() - receipt.found() - receipt.alreadyErased();
        if (unknown > 0) {
            text.append(formatted("In no run or release: %,d. Check the spelling and the entity.%n", unknown));
        }
        text.append(
                receipt.exports().isEmpty()
                        ? "No export of a stored run or release had these customers.\n"
                        : "These exports had the customers, and Shortlist cannot erase from them:\n");
        receipt.exports()
                .forEach(export -> text.append(
                        "  " + export.at().truncatedTo(ChronoUnit.SECONDS) + "  " + export.subject() + ", by "
                                + export.actor() + ": " + export.detail().replaceAll("\\p{Cc}", " ") + "\n"));
        if (!receipt.uncheckedExports().isEmpty()) {
            text.append("Exports of these may also have had the customers (see the audit log): "
                    + String.join(", ", receipt.uncheckedExports()) + ".\n");
        }
        if (!cleanup.stillNamedIn().isEmpty()) {
            text.append("A filter, or a column that is not the key, seems to name the customers in "
                    + Names.list(cleanup.stillNamedIn()) + ". Change or remove those.\n");
        }
        cleanup.waitsFor().forEach(obstacle -> text.append(obstacle).append('\n'));
        return text
                + (erasure.status() == Erasures.Status.DONE
                        ? ""
                        : "A server finishes the erasure when it can, as does repeating the command.\n");
    }
}
