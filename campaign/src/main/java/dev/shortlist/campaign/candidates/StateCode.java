package dev.shortlist.campaign.candidates;

/** What has been decided about a customer so far, in one byte. It is never stored: a release writes it out in words. */
public final class StateCode {
    /** The customer has not been removed so far. */
    public static final byte ELIGIBLE = 0;

    public static final byte CONTROL = 127;

    private static final int FIRST_CELL = 128;

    private StateCode() {}

    /** @param step the rule's position in the order in which the rules are applied, from 0 */
    public static byte removed(int step, byte verdict) {
        return (byte) (2 * step + (verdict == Verdict.UNKNOWN ? 2 : 1));
    }

    public static byte cell(int index) {
        return (byte) (FIRST_CELL + index);
    }

    public static int cellOf(byte code) {
        return Byte.toUnsignedInt(code) - FIRST_CELL;
    }

    public static boolean isContacted(byte code) {
        return Byte.toUnsignedInt(code) >= FIRST_CELL;
    }

    public static boolean isSelected(byte code) {
        return code == CONTROL || isContacted(code);
    }

    /** The position, in the order in which rules are applied, of the rule that removed the customer. */
    public static int stepOf(byte code) {
        return (code - 1) / 2;
    }
}
