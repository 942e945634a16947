package dev.shortlist.cli;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.campaign.allocation.Cut;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.store.Progress;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunFailure;
import dev.shortlist.service.RunView;
import dev.shortlist.service.Services;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Cuts a run that has just ended, writes its list, and reports on both. */
record Delivery(@Nullable Portion top, Destinations destinations) {
    private record Output(
            @JsonUnwrapped RunView run,
            @JsonUnwrapped Cut cut,
            @JsonUnwrapped Destinations.@Nullable Written written) {}

    /** Returns the exit status. */
    int deliver(Main main, Function<Consumer<Progress>, Run> work) {
        Run run;
        try (ProgressBar bar = new ProgressBar(main.err())) {
            run = work.apply(bar::show);
        }
        if (run.status() != Run.Status.SUCCEEDED) {
            return reportFailure(main, run);
        }
        Services services = main.services();
        Cut cut = Cut.top(run.scores(services.engine().folder()), top);
        Destinations.Written written = destinations.isEmpty()
                ? null
                : destinations.write(services.scores()
                        .list(Subcommand.CALLER, Long.toString(run.id()), top, destinations.toString()));
        return main.print(
                new Output(services.runs().describe(Subcommand.CALLER, run), cut, written),
                () -> RunText.summary(run)
                        + (top == null ? "" : "\n" + RunText.cut(cut))
                        + (written == null ? "" : written.text()));
    }

    /** Says why a run was not published, and returns the exit status. */
    static int reportFailure(Main main, Run run) {
        if (main.wantsJson()) {
            main.print(main.services().runs().describe(Subcommand.CALLER, run), () -> "");
        }
        RunFailure failure = run.failure();
        boolean badInput = failure != null && failure.badInput();
        String cause = failure == null
                ? "Run " + run.id() + " was " + run.status() + "."
                : "Run " + run.id() + " failed. " + failure.message();
        return main.complain(
                (cause + "\n" + RunText.rejects(run)
                                + (badInput ? "" : "To go on from where it stopped: shortlist resume " + run.id()))
                        .strip(),
                badInput);
    }
}
