package dev.shortlist.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.campaign.allocation.Cut;
import dev.shortlist.export.Destination;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.run.store.Progress;
import dev.shortlist.run.store.Run;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a run that has just ended, writes its list, and reports on both.
 *
 * @param destinations by their keys in the JSON
 */
record Delivery(@Nullable Portion top, Map<String, Destination> destinations) {
    /** Returns the exit status. */
    int deliver(Main main, Function<Consumer<Progress>, Run> work) {
        Run run;
        try (ProgressBar bar = new ProgressBar(main.err())) {
            run = work.apply(bar::show);
        }
        if (run.status() != Run.Status.SUCCEEDED) {
            return reportFailure(main, run);
        }
        ObjectNode json = main.services().runs().describe(Subcommand.CALLER, run);
        Scores scores = run.scores(main.services().engine().folder());
        Cut cut = Cut.top(scores, top);
        json.setAll(cut.toJson());
        String written = OutOptions.write(
                destinations,
                places -> main.services().scores().list(Subcommand.CALLER, Long.toString(run.id()), top, places),
                json);
        return main.print(json, () -> RunText.summary(run) + (top == null ? "" : "\n" + RunText.cut(cut)) + written);
    }

    /** Says why a run was not published, and returns the exit status. */
    static int reportFailure(Main main, Run run) {
        if (main.wantsJson()) {
            main.print(main.services().runs().describe(Subcommand.CALLER, run), () -> "");
        }
        Run.Failure failure = run.failure();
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
