package dev.shortlist.display;

import static dev.shortlist.display.Numbers.count;

import dev.shortlist.campaign.history.Approval;
import dev.shortlist.campaign.history.Waterfall;

/** The wording that both the terminal and the console use. */
public final class Sentences {
    private Sentences() {}

    /** Returns a count between two texts, or an empty string if the count is 0. */
    public static String ifAny(String before, long number, String after) {
        return number == 0 ? "" : before + count(number) + after;
    }

    /** Says who approved or rejected a release, when and why. {@code by} and {@code at} are already formatted. */
    public static String decision(Approval approval, String by, String at) {
        return (approval.status() == Approval.Status.APPROVED ? "Approved" : "Rejected") + " by " + by + " at " + at
                + (approval.reason() == null ? "." : ": " + approval.reason());
    }

    /** @param cutoff how the sentence refers to the cutoff, such as "it" */
    public static String ties(Waterfall.Ties ties, String cutoff) {
        return count(ties.atCutoff()) + " share " + cutoff + ", and " + count(ties.selected()) + " of them are in.";
    }
}
