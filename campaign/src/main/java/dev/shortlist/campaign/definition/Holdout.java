package dev.shortlist.campaign.definition;

import dev.shortlist.key.Keys;
import dev.shortlist.run.rank.Portion;
import java.io.Serializable;
import java.util.function.Predicate;

/** The global holdout: customers who never get any offer. Each key is hashed on its own, so adding customers moves nobody in or out. */
public record Holdout(Portion share, String salt) implements Serializable {
    private static final int BITS = 53;

    /** Tells whether a key is held out, given its hash salted with {@link #hashSalt}. */
    public interface HashTest extends Serializable {
        boolean holds(long hash);
    }

    public String hashSalt() {
        return "holdout:" + salt;
    }

    public HashTest test() {
        long threshold = share.of(1L << BITS);
        return hash -> hash >>> (Long.SIZE - BITS) < threshold;
    }

    /** Returns a test of whether a key, given as text, is held out. */
    public Predicate<String> ofKeys() {
        HashTest test = test();
        long seed = Keys.hash(hashSalt(), 0);
        return key -> test.holds(Keys.hash(key, seed));
    }
}
