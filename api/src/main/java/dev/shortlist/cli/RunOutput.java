package dev.shortlist.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Streams;
import dev.shortlist.campaign.allocation.Cut;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.store.Progress;
import dev.shortlist.run.store.Run;
import dev.shortlist.service.RunView;
import dev.shortlist.service.Services;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Cuts the runs that have just ended, writes their list, and reports on both. */
record RunOutput(@Nullable Portion top, Destinations destinations) {
    /** @param cut null unless the run succeeded */
    private record Output(
            @JsonUnwrapped RunView run,
            @JsonUnwrapped @Nullable Cut cut,
            @JsonUnwrapped Destinations.@Nullable Sent written) {}

    /** Returns the exit status. */
    int deliver(Main main, Function<Consumer<Progress>, List<Run>> work) {
        List<Run> runs;
        try (ProgressBar bar = new ProgressBar(main.err())) {
            runs = work.apply(bar::show);
        }
        List<Output> outputs =
                runs.stream().map(run -> output(main.services(), run)).toList();
        List<Run> failed = runs.stream()
                .filter(run -> run.status() != Run.Status.SUCCEEDED)
                .toList();
        if (main.wantsJson() || failed.size() < runs.size()) {
            main.print(
                    outputs.size() == 1 ? outputs.get(0) : Map.of("runs", outputs),
                    () -> Streams.zip(runs.stream(), outputs.stream(), this::text)
                            .collect(joining("\n")));
        }
        return failed.isEmpty() ? 0 : complain(main, failed);
    }

    /** Says why runs were not published, and returns the exit status. */
    private static int complain(Main main, List<Run> failed) {
        boolean badInput = failed.stream()
                .allMatch(run -> run.failure() != null && run.failure().badInput());
        return main.complain(
                (failed.stream().map(RunOutput::cause).collect(joining())
                                + (badInput
                                        ? ""
                                        : "To go on from where it stopped: shortlist resume "
                                                + failed.stream()
                                                        .map(run -> Long.toString(run.id()))
                                                        .collect(joining(" "))))
                        .strip(),
                badInput);
    }

    private static String cause(Run run) {
        return "Run " + run.id()
                + (run.failure() == null
                        ? " was " + run.status() + "."
                        : " failed. " + run.failure().message()) + "\n" + RunText.rejects(run);
    }

    private Output output(Services services, Run run) {
        RunView view = services.runs().describe(Subcommand.CALLER, run);
        if (run.status() != Run.Status.SUCCEEDED) {
            return new Output(view, null, null);
        }
        Cut cut = Cut.top(run.scores(services.engine().folder()), top);
        return new Output(
                view,
                cut,
                destinations.isEmpty()
                        ? null
                        : destinations.write(services.scores()
                                .list(Subcommand.CALLER, Long.toString(run.id()), top, destinations.toString())));
    }

    private String text(Run run, Output output) {
        return output.cut == null
                ? ""
                : RunText.summary(run)
                        + (top == null ? "" : "\n" + RunText.cut(output.cut))
                        + (output.written == null ? "" : output.written.text());
    }
}
