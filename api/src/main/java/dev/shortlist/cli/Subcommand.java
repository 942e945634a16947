package dev.shortlist.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.access.Caller;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Json;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.registry.ModelFiles;
import dev.shortlist.request.Requests;
import dev.shortlist.service.Services;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Spec;

/** A command that can reach the options and services which all commands share. */
abstract class Subcommand implements Callable<Integer> {
    static final Caller CALLER = Caller.ofCommandLine();

    @Spec
    private CommandLine.Model.CommandSpec spec;

    Main main() {
        return (Main) spec.root().userObject();
    }

    /**
     * Opens the workspace, which must exist. A new workspace would have no contact history, so every customer would
     * pass the contact cap.
     */
    Services existingServices() {
        main().requireWorkspace();
        return main().services();
    }

    /** Like {@link #existingServices}, and meanwhile starts Spark in the background. */
    Services existingServicesWithSpark() {
        main().requireWorkspace();
        main().warmUp();
        return main().services();
    }

    Requests requests() {
        return new Requests(main().services());
    }

    /**
     * Returns flags as the document that REST takes, so that one reader checks both. For the key {@code date_column},
     * the flag {@code --date-column day} becomes <code>{"date_column": "day"}</code>. A field that only this method reads is
     * package-private, because Error Prone would call a private one unused.
     */
    ObjectNode flags(String... keys) {
        ObjectNode document = Json.object();
        for (String key : keys) {
            document.set(key, Json.tree(spec.findOption(key.replace('_', '-')).getValue()));
        }
        return document;
    }

    /** Reads a model file that is used without being added, and prints the notes of its conversion, such as which trees it uses. */
    ModelFile readModel(String location) {
        ModelFile file = ModelFile.of(ModelFiles.read(location));
        file.model().conversion().ifPresent(conversion -> conversion.notes().forEach(main().err()::println));
        return file;
    }

    ScoringEngine engine() {
        return main().services().engine();
    }

    int print(Object document, Supplier<String> text) {
        return main().print(document, text);
    }

    @Override
    public abstract Integer call();
}
