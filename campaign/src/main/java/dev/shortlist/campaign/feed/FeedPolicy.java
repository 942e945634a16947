package dev.shortlist.campaign.feed;

import static dev.shortlist.Texts.formatted;

import dev.shortlist.Names;
import dev.shortlist.drift.RunSummary;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides whether a source or a run that a list depends on looks broken, as it does in the middle of a reload. */
public final class FeedPolicy {
    /** A loss of up to this many rows or keys is too small to judge by its share. */
    private static final int FEW = 10;

    private static final int MAX_CONSENT_LOSS_PERCENT = 5;
    private static final int MAX_LOOKUP_LOSS_PERCENT = 5;
    private static final int MAX_MISSING_PERCENT = 20;
    private static final int MAX_UNDATED_PERCENT = 1;
    private static final int MISSING_INPUT_RISE_POINTS = 20;
    private static final double SHIFTED_PSI = 0.25;

    /** The significance level: a score shift counts as real if its p-value is below this. */
    private static final double MAX_CHANCE = 0.001;

    /** What a source or segment is read for. */
    public enum Use {
        CONSENT,
        /** The source or segment is an exclusion other than consent, or holds past contacts. */
        EXCLUSION,
        /** The source supplies columns of the export file, such as addresses, and has no row for some recipients. */
        INCOMPLETE_LOOKUP,
        /** The source supplies columns of the export file and has a row for every recipient, so its size is not checked. */
        COMPLETE_LOOKUP,
        /** The segment whose holdout is exported. */
        HOLDOUT
    }

    /** The size of a source or segment when it last passed its checks, and the largest size that it has had. */
    public record Baseline(long last, long largest) {
        public static final Baseline NONE = new Baseline(0, 0);

        /** Returns the expected size after a read of this size. A source or segment that failed its checks never lowers it, even if the user overrode the checks. */
        public Baseline after(long size, boolean sound) {
            return new Baseline(sound ? size : last, Math.max(size, largest));
        }
    }

    /** @param when the words that date the earlier size in a message, such as "at its largest" */
    public record Shrinkage(long before, String when) {}

    private FeedPolicy() {}

    public static Optional<Shrinkage> shrinkage(Use use, long size, Baseline baseline) {
        if (use == Use.CONSENT && hasLost(baseline.largest, size, MAX_CONSENT_LOSS_PERCENT)) {
            return Optional.of(new Shrinkage(baseline.largest, "at its largest"));
        }
        boolean shrunk = switch (use) {
            case CONSENT, EXCLUSION -> baseline.last > 0 && 2 * size <= baseline.last;
            case INCOMPLETE_LOOKUP -> hasLost(baseline.last, size, MAX_LOOKUP_LOSS_PERCENT);
            case COMPLETE_LOOKUP -> false;
            case HOLDOUT -> hasLost(baseline.last, size, MAX_MISSING_PERCENT);
        };
        return shrunk ? Optional.of(new Shrinkage(baseline.last, "when it was last used")) : Optional.empty();
    }

    /** Whether a consent rule finds far fewer opt-outs in a run than before, as when its keys were reformatted. */
    public static boolean hasLostMatches(long matches, long before) {
        return 2 * matches <= before && before - matches > FEW;
    }

    /** Whether too many of a run's customers are no longer in the run's source. */
    public static boolean lacksCustomers(long missing, long customers) {
        return 100 * missing > MAX_MISSING_PERCENT * customers;
    }

    /** Whether too many recipients have no row in a source that supplies columns of the export file, such as addresses. */
    public static boolean lacksRecipients(long missing, long recipients) {
        return (missing > 0 && missing == recipients) || hasLost(recipients, recipients - missing, MAX_MISSING_PERCENT);
    }

    /** Whether too many past contacts have a date that cannot be read. */
    public static boolean hasTooManyUndated(long undated, long contacts) {
        return 100 * undated > MAX_UNDATED_PERCENT * contacts;
    }

    /**
     * Returns the signs that a run's data is broken, each as a clause.
     *
     * @param released the last released run of the same segment and model version; null if there is none
     */
    public static List<String> drift(RunSummary run, @Nullable RunSummary released) {
        List<String> signs = new ArrayList<>();
        run.missingShares().forEach((input, share) -> {
            Double before = released == null ? null : released.missingShares().get(input);
            if (before == null ? share == 1 : Math.round(1e6 * (share - before)) >= 1e4 * MISSING_INPUT_RISE_POINTS) {
                signs.add(formatted("the input %s is missing in %.0f%% of the rows", Names.quote(input), 100 * share)
                        + (before == null ? "" : formatted(", and was in %.0f%%", 100 * before)));
            }
        });
        RunSummary.Shift shift = released == null ? null : run.scoreShiftSince(released);
        if (shift != null && shift.psi() >= SHIFTED_PSI && shift.chance() < MAX_CHANCE) {
            signs.add(formatted("the scores have shifted (PSI %.2f)", shift.psi()));
        }
        return signs;
    }

    private static boolean hasLost(long before, long now, int percent) {
        return before - now > FEW && 100 * (before - now) > percent * before;
    }
}
