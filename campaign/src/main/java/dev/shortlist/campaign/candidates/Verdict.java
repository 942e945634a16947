package dev.shortlist.campaign.candidates;

import com.google.common.primitives.Ints;

/** What one rule says of one customer. */
public final class Verdict {
    public static final byte KEEP = 0;

    /** The rule removes them. */
    public static final byte REMOVE = 1;

    /** It removes them because it cannot judge them. */
    public static final byte UNKNOWN = 2;

    /** It removes them only by a loose match of their key. */
    public static final byte LOOSE = 3;

    private Verdict() {}

    /** Combines the verdicts of rows that share a key: REMOVE wins over UNKNOWN, which wins over KEEP. */
    public static byte strongest(int[] verdicts) {
        return Ints.contains(verdicts, REMOVE) ? REMOVE : Ints.contains(verdicts, UNKNOWN) ? UNKNOWN : KEEP;
    }
}
