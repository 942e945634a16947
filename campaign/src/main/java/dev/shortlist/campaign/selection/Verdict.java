package dev.shortlist.campaign.selection;

import com.google.common.primitives.Ints;

/** What became of a customer, in one byte. Releases store these, so the numbers never change. */
public final class Verdict {
    /** Not removed so far. */
    static final int ELIGIBLE = 0;

    /** What a rule says of a row that it removes; of the others it says {@link #ELIGIBLE}. */
    static final byte HIT = 1;

    /** What a rule says of a row that it removes because it cannot judge it. */
    static final byte UNKNOWN = 2;

    /** What a rule says of a row that it removes only by a loose match of its key. It is stored as a hit. */
    static final byte LOOSE = 3;

    /** Selected, and left out of an export for having opted out since. */
    public static final int WITHHELD = 126;

    public static final int CONTROL = 127;
    private static final int FIRST_CELL = 128;

    private Verdict() {}

    /** @param step the rule's place in the waterfall, from 0 */
    static byte removed(int step, byte hit) {
        return (byte) (2 * step + (hit == LOOSE ? HIT : hit));
    }

    /** Of what a filter said of several rows with one key, a hit before an unknown, and that before neither. */
    static byte strongest(int[] answers) {
        return Ints.contains(answers, HIT) ? HIT : Ints.contains(answers, UNKNOWN) ? UNKNOWN : 0;
    }

    public static byte cell(int index) {
        return (byte) (FIRST_CELL + index);
    }

    /** The index of a contacted customer's cell; negative for everyone else. */
    public static int cellOf(byte verdict) {
        return Byte.toUnsignedInt(verdict) - FIRST_CELL;
    }

    public static boolean isSelected(byte verdict) {
        return Byte.toUnsignedInt(verdict) >= WITHHELD;
    }

    /** The place in the waterfall of the rule that removed the customer. */
    public static int stepOf(byte verdict) {
        return (verdict - 1) / 2;
    }

    public static boolean isUnknown(byte verdict) {
        return verdict % 2 == 0;
    }
}
