package dev.shortlist.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Streams;
import dev.shortlist.Message;
import dev.shortlist.campaign.allocation.Cut;
import dev.shortlist.export.OutgoingList;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.store.Progress;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunFailure;
import dev.shortlist.service.RunView;
import dev.shortlist.service.Services;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Selects the top of each finished run, writes the list to its destinations, and prints a summary. */
record RunOutput(@Nullable Portion top, Destinations destinations) {
    /** @param cut the selected top of the run; null unless the run succeeded and has a model */
    private record Output(
            @JsonUnwrapped RunView run,
            @JsonUnwrapped @Nullable Cut cut,
            @JsonUnwrapped Destinations.@Nullable Sent written) {}

    /** Executes the runs with a progress bar, writes and prints their results, and returns the exit status. */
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
        Message causes =
                failed.stream().map(RunOutput::cause).reduce(Message::then).orElseThrow();
        String ids = failed.stream().map(run -> Long.toString(run.id())).collect(joining(" "));
        String remedy = badInput ? "" : "To go on from where it stopped: shortlist resume " + ids;
        return main.complain(causes.then(remedy), badInput);
    }

    private static Message cause(Run run) {
        RunFailure failure = run.failure();
        Message ending = failure == null
                ? Message.of(" was " + run.status() + ".")
                : Message.of(" failed. ").then(failure.inParts());
        return Message.of("Run " + run.id())
                .then(ending)
                .then("\n")
                .then(RunText.rejects(run), Message.Clearance.CUSTOMER_DATA);
    }

    private Output output(Services services, Run run) {
        RunView view = services.runs().describe(Subcommand.CALLER, run);
        if (run.status() != Run.Status.SUCCEEDED || (!run.spec().hasModel() && destinations.isEmpty())) {
            return new Output(view, null, null);
        }
        Cut cut = Cut.top(run.scores(services.engine().folder()), top);
        if (destinations.isEmpty()) {
            return new Output(view, cut, null);
        }
        OutgoingList list =
                services.scores().list(Subcommand.CALLER, Long.toString(run.id()), top, destinations.toString());
        return new Output(view, cut, destinations.write(list));
    }

    private String text(Run run, Output output) {
        return run.status() != Run.Status.SUCCEEDED
                ? ""
                : RunText.summary(run)
                        + (top == null || output.cut == null ? "" : "\n" + RunText.cut(output.cut))
                        + (output.written == null ? "" : output.written.text());
    }
}
