package dev.shortlist.benchmarks;

import dev.shortlist.catalog.Workspace;
import dev.shortlist.spark.Logs;
import dev.shortlist.storage.Folder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** The entry point of {@code benchmarks/run}. */
public final class Benchmarks {
    private Benchmarks() {}

    public static void main(String[] arguments) throws Exception {
        List<String> rest = Arrays.stream(arguments).skip(1).toList();
        Logs.sendTo(Workspace.logFile(Folder.at(scratch().toString())), Logs.Echo.NONE);
        switch (arguments.length == 0 ? "" : arguments[0]) {
            case "kernels" -> Kernels.run(rest);
            case "run" -> WholeRun.run(rest);
            case "library" -> Library.run(rest.isEmpty() ? 10_000_000 : Long.parseLong(rest.get(0)));
            case "audit" -> Auditing.run();
            case "cold" -> ColdStart.run();
            case "week" -> Week.run(rest, Week::timeEveryJob);
            case "jobs" -> Week.run(rest, week -> new OtherJobs(week).timeEveryJob());
            case "server" -> Serving.run();
            case "postgres" -> Pulling.run(rest.get(0));
            case "incremental" -> Nightly.run(rest.get(0));
            case "files" -> Nightly.files();
            case "forest" -> LargeForest.run();
            case "campaign" -> Selecting.run();
            case "models" -> Pulling.severalModels(rest.get(0));
            case "offers" -> Offering.run(rest);
            case "or-tools" -> Offering.besideOrTools(rest);
            case "history" -> Selecting.history();
            case "customer" -> Erasing.lookUp(Long.parseLong(rest.get(0)));
            case "why" -> Erasing.explain();
            case "erase" -> Erasing.erase();
            default ->
                throw new IllegalArgumentException(
                        "Name a benchmark: kernels, forest, incremental, files, campaign, history, customer, why, erase, offers, or-tools, run, library, audit, cold, week, jobs, server, postgres or models. See docs/performance.md.");
        }
        System.exit(0);
    }

    /** Where generated data and trained models are kept between runs. */
    static Path scratch() throws IOException {
        return Files.createDirectories(Path.of(System.getProperty("shortlist.scratch")));
    }
}
