package dev.shortlist.campaign.candidates;

import com.google.common.primitives.Ints;

/** What one rule says of one customer. */
public final class Verdict {
    public static final byte PASS = 0;

    /** The rule removes them. */
    public static final byte HIT = 1;

    /** It removes them because it cannot judge them. */
    public static final byte UNKNOWN = 2;

    /** It removes them only by a loose match of their key. */
    public static final byte LOOSE = 3;

    private Verdict() {}

    /** Of what a filter said of several rows with one key, a hit before an unknown, and that before a pass. */
    public static byte strongest(int[] verdicts) {
        return Ints.contains(verdicts, HIT) ? HIT : Ints.contains(verdicts, UNKNOWN) ? UNKNOWN : PASS;
    }
}
