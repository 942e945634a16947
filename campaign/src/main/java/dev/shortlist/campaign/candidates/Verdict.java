package dev.shortlist.campaign.candidates;

import com.google.common.primitives.Ints;
import java.util.function.IntPredicate;

/** What one rule says of one customer. */
public final class Verdict {
    public static final byte KEEP = 0;

    /** The rule removes the customer. */
    public static final byte REMOVE = 1;

    /** The rule removes the customer because it cannot be evaluated for them, as when a filter meets a null. */
    public static final byte UNKNOWN = 2;

    /** The rule removes the customer only because their key matches loosely, such as 123 for 00123. */
    public static final byte LOOSE = 3;

    private Verdict() {}

    /** Combines the verdicts of rows that share a key: REMOVE wins over UNKNOWN, which wins over KEEP. */
    public static byte strongest(int[] verdicts) {
        return Ints.contains(verdicts, REMOVE) ? REMOVE : Ints.contains(verdicts, UNKNOWN) ? UNKNOWN : KEEP;
    }

    /** Returns a verdict for each row of a partition: REMOVE where the test holds, and otherwise KEEP. */
    public static byte[] removeIf(int rows, IntPredicate test) {
        byte[] verdicts = new byte[rows];
        for (int row = 0; row < rows; row++) {
            verdicts[row] = test.test(row) ? REMOVE : KEEP;
        }
        return verdicts;
    }
}
