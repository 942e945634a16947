package dev.shortlist.campaign.definition;

import dev.shortlist.key.Keys;
import dev.shortlist.run.rank.Portion;
import java.io.Serializable;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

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

    public boolean holds(String key) {
        return test().holds(Keys.hash(key, Keys.hash(hashSalt(), 0)));
    }

    /** Returns a boolean column that is true where the key, given as text, is held out. */
    public Column holds(Column key) {
        HashTest test = test();
        long seed = Keys.hash(hashSalt(), 0);
        return functions
                .udf(
                        (UDF1<String, Boolean>) text -> text != null && test.holds(Keys.hash(text, seed)),
                        DataTypes.BooleanType)
                .apply(key);
    }
}
