package dev.shortlist.cli;

import static dev.shortlist.Texts.formatted;
import static dev.shortlist.display.Numbers.count;
import static dev.shortlist.display.Sentences.ifAny;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.shortlist.Names;
import dev.shortlist.campaign.allocation.Cut;
import dev.shortlist.campaign.history.Waterfall;
import dev.shortlist.display.Grids;
import dev.shortlist.display.Sentences;
import dev.shortlist.drift.Drift;
import dev.shortlist.run.rank.Distribution;
import dev.shortlist.run.store.Lineage;
import dev.shortlist.run.store.RankedScores;
import dev.shortlist.run.store.RejectReason;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunResult;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;

/** Formats a run as text for the terminal. */
final class RunText {
    private static final int BAR_WIDTH = 40;
    private static final int MAX_REASONS = 8;

    private RunText() {}

    static String summary(Run run) {
        StringBuilder text = new StringBuilder(formatted(
                "Run %d%s %s: %s, %s with %s%n",
                run.id(),
                run.spec().asOfDate() != null
                        ? " (a trial as of " + run.today() + ")"
                        : run.spec().trial() ? " (a trial)" : "",
                run.status(),
                run.spec().rowsTitle(),
                run.spec().hasModel() ? "scored" : "read",
                run.spec().modelTitle()));
        if (run.failure() != null) {
            text.append(run.failure().message()).append('\n');
        }
        RunResult result = run.result();
        if (result == null) {
            return text.toString();
        }
        BiConsumer<String, String> line = (label, value) -> text.append(formatted("  %-8s %s%n", label, value));
        RunResult.Rows rows = result.rows();
        String erased = ifAny(" + ", rows.erased(), " erased");
        line.accept(
                "Rows",
                formatted(
                        "%,d read = %,d %s + %,d rejected%s, in %.1f s",
                        rows.read(),
                        rows.scored(),
                        run.spec().hasModel() ? "scored" : "kept",
                        rows.rejected(),
                        erased,
                        result.seconds()));
        Lineage.Increment increment = result.lineage().increment();
        if (increment != null) {
            line.accept(
                    "Mode",
                    formatted(
                            "incremental, on run %d: %,d entered, %,d left, %,d scored anew",
                            increment.base(), increment.entered(), increment.left(), increment.rescored()));
        } else if (!run.spec().trial()) {
            line.accept("Mode", "full: " + result.lineage().fullReason());
        }
        run.snapshots().forEach((source, id) -> line.accept("Snapshot", id.number() + " of " + source));
        if (run.spec().hasModel()) {
            line.accept(
                    "Ranking",
                    Names.shorten(result.ranksBy()) + (run.spec().ascending() ? ", lowest first" : ", highest first"));
            line.accept("Engine", result.engine() + ": " + result.engineReason());
        }
        RankedScores ranking = run.spec().hasModel() ? run.ranking() : null;
        Drift drift = ranking == null ? null : ranking.drift();
        if (drift != null) {
            String moved = drift.moved().isEmpty()
                    ? formatted("nothing moved (the score's PSI is %.3f)", drift.score())
                    : String.join("; ", drift.moved());
            line.accept("Drift", "since run " + drift.against() + ": " + moved);
        }
        result.warnings().forEach(warning -> line.accept("Warning", warning));
        if (result.rows().rejected() > 0) {
            text.append('\n').append(rejects(run));
        }
        if (ranking != null) {
            text.append("\n" + histogram(ranking.distribution()) + "\n"
                    + TextTable.of(Grids.deciles(ranking.distribution())));
        }
        return text.toString();
    }

    static String rejects(Run run) {
        List<RejectReason> reasons =
                run.result() == null ? List.of() : run.result().rejectReasons();
        StringBuilder text = new StringBuilder();
        for (RejectReason reason : Iterables.limit(reasons, MAX_REASONS)) {
            text.append(formatted(
                    "  %,d rejected: %s %s%n", reason.count(), Names.shorten(reason.field()), reason.reason()));
            String examples = reason.examples().stream()
                    .map(RunText::example)
                    .filter(example -> !example.isEmpty())
                    .collect(joining(", "));
            text.append(examples.isEmpty() ? "" : "    such as " + examples + "\n");
        }
        return reasons.size() > MAX_REASONS
                ? text + "  and " + (reasons.size() - MAX_REASONS) + " more reasons, which --json lists\n"
                : text.toString();
    }

    static String cut(Cut cut) {
        return "Selected " + count(cut.selected())
                + (cut.wanted() > cut.selected()
                        ? ", all that were scored, of the " + count(cut.wanted()) + " asked for"
                        : "")
                + ". " + cutoff(cut.cutoff(), cut.ties()) + "\n";
    }

    static String cutoff(double score, Waterfall.Ties ties) {
        return "The cutoff is " + TextTable.cell(score)
                + (ties.atCutoff() > 1 ? "; " + Sentences.ties(ties, "it") : ".");
    }

    private static String example(RejectReason.Example example) {
        String key = example.key() == null ? "" : "key " + Names.shorten(example.key());
        return example.value() == null ? key : Names.quote(example.value()) + (key.isEmpty() ? "" : " (" + key + ")");
    }

    /** Draws the score histogram with two bins on each line, which keeps the summary on one screen. */
    private static String histogram(Distribution distribution) {
        List<List<Distribution.Bin>> pairs = Lists.partition(distribution.histogram(), 2);
        ToLongFunction<List<Distribution.Bin>> count =
                pair -> pair.stream().mapToLong(Distribution.Bin::count).sum();
        long tallest = pairs.stream().mapToLong(count).max().orElseThrow();
        TextTable table = new TextTable(List.of("score from", "to", "customers", ""));
        for (List<Distribution.Bin> pair : pairs) {
            long customers = count.applyAsLong(pair);
            String bar = "#".repeat((int) Math.ceil((double) BAR_WIDTH * customers / tallest));
            table.add(pair.get(0).from(), pair.get(pair.size() - 1).to(), customers, bar);
        }
        return table.toString();
    }
}
