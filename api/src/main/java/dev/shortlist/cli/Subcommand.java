package dev.shortlist.cli;

import dev.shortlist.access.Caller;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.request.Requests;
import java.util.concurrent.Callable;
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

    Requests requests() {
        return new Requests(main().services());
    }

    ScoringEngine engine() {
        return main().services().engine();
    }

    @Override
    public abstract Integer call();
}
