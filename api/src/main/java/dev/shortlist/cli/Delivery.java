package dev.shortlist.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.campaign.cut.Cut;
import dev.shortlist.export.Destination;
import dev.shortlist.ranking.Portion;
import dev.shortlist.ranking.Scores;
import dev.shortlist.run.Progress;
import dev.shortlist.run.Run;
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
        ObjectNode json = main.services().runs().describe(Subcommand.CALLER, run);
        if (run.status() != Run.Status.SUCCEEDED) {
            if (main.wantsJson()) {
                main.print(json, () -> "");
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
        Scores scores = run.scores(main.services().engine().folder());
        Cut cut = Cut.top(scores, top);
        json.setAll(cut.toJson());
        destinations.forEach((key, out) -> {
            out.write(
                    scores.folder(),
                    main.services().scores().list(Subcommand.CALLER, Long.toString(run.id()), top, out.toString()));
            json.put(key, out.toString());
        });
        return main.print(
                json,
                () -> RunText.summary(run)
                        + (top == null ? "" : "\n" + RunText.cut(cut))
                        + destinations.values().stream()
                                .map(out -> "The list is in " + out + "\n")
                                .collect(joining()));
    }
}
