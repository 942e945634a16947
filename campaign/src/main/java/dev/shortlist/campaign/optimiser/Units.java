package dev.shortlist.campaign.optimiser;

import dev.shortlist.storage.Block;
import java.io.Serializable;
import java.util.stream.IntStream;

/**
 * A block of units: customers or households that may each get one offer. A unit is packed as a hash, a profit for each offer and
 * the ranks of its members, so that Spark stores and reads plain bytes.
 *
 * @param members how many ranks a unit has: one for a customer, or for a household the rank of its best member for each offer
 */
public record Units(byte[] bytes, int offers, int members) implements Serializable {
    public static int width(int offers, int members) {
        return Long.BYTES + Double.BYTES * offers + Integer.BYTES * members;
    }

    public int count() {
        return bytes.length / width(offers, members);
    }

    /** Returns the hash that identifies the customer or household and breaks its ties. */
    public long hash(int unit) {
        return Block.longAt(bytes, start(unit));
    }

    /** Returns the customer's or household's expected profit from the offer, or NaN if they cannot get the offer. */
    public double profit(int unit, int offer) {
        return Double.longBitsToDouble(Block.longAt(bytes, start(unit) + Long.BYTES + Double.BYTES * offer));
    }

    /** Returns the rank of the customer who would get the offer: for a household, its best member for that offer. */
    public int rank(int unit, int offer) {
        return Block.intAt(
                bytes, start(unit) + Long.BYTES + Double.BYTES * offers + (members == 1 ? 0 : Integer.BYTES * offer));
    }

    /** Of the offers that the customer or household can get, the one with the highest profit, even if that is a loss; -1 if there is none. */
    public int bestOffer(int unit) {
        int best = -1;
        for (int offer = 0; offer < offers; offer++) {
            if (best < 0 ? !Double.isNaN(profit(unit, offer)) : profit(unit, offer) > profit(unit, best)) {
                best = offer;
            }
        }
        return best;
    }

    public void copyTo(Block block, int unit) {
        block.add(bytes, start(unit), width(offers, members));
    }

    /** Returns the customers or households whose hashes end in at least {@code bits} zero bits. */
    Units sample(int bits) {
        Block kept = new Block();
        IntStream.range(0, count())
                .filter(unit -> Long.numberOfTrailingZeros(hash(unit)) >= bits)
                .forEach(unit -> copyTo(kept, unit));
        return new Units(kept.toArray(), offers, members);
    }

    private int start(int unit) {
        return unit * width(offers, members);
    }
}
