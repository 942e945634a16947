package dev.shortlist.campaign.measure;

import dev.shortlist.storage.Block;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;

/**
 * A sum of money to eight decimal places. Whole units and hundred-millionths are added up apart, so a total below 2^53 is exact, and does
 * not depend on the order of the rows.
 */
final class Money implements Serializable {
    static final int DIGITS = 26;
    static final int PLACES = 8;

    /** An amount must be smaller than this. */
    static final double LIMIT = 1e18;

    private static final long SCALE = 100_000_000;

    /** Below this amount, a double holds every hundred-millionth. */
    private static final double SMALL = 1e7;

    private double whole;
    private long fraction;

    /** Adds the decimal that a double prints as, rounded to eight places. */
    void add(double amount) {
        long scaled = Math.round(amount * SCALE);
        if (Math.abs(amount) < SMALL && (double) scaled / SCALE == amount) {
            addScaled(scaled);
        } else {
            add(BigDecimal.valueOf(amount));
        }
    }

    void add(BigDecimal amount) {
        BigInteger scaled = amount.setScale(PLACES, RoundingMode.HALF_UP).unscaledValue();
        if (scaled.bitLength() < Long.SIZE) {
            addScaled(scaled.longValue());
        } else {
            BigInteger[] parts = scaled.divideAndRemainder(BigInteger.valueOf(SCALE));
            whole += parts[0].doubleValue();
            fraction += parts[1].longValue();
        }
    }

    void add(Money other) {
        whole += other.whole;
        fraction += other.fraction;
    }

    /** Adds a sum that {@link #writeTo} packed. */
    void add(ByteBuffer packed) {
        whole += packed.getDouble();
        fraction += packed.getLong();
    }

    void writeTo(Block block) {
        block.addDouble(whole);
        block.addLong(fraction);
    }

    double toDouble() {
        long carried = fraction / SCALE;
        double units = whole + (double) carried;
        double rest = (double) (fraction % SCALE);
        return Math.abs(units) < SMALL ? (units * SCALE + rest) / SCALE : units + rest / SCALE;
    }

    BigDecimal toDecimal() {
        return new BigDecimal(whole).add(BigDecimal.valueOf(fraction, PLACES));
    }

    private void addScaled(long scaled) {
        long units = scaled / SCALE;
        whole += (double) units;
        fraction += scaled % SCALE;
    }
}
