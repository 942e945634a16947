package dev.shortlist.campaign.allocation;

import dev.shortlist.campaign.candidates.CandidateRecords;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.KeyTexts;
import dev.shortlist.campaign.join.Bucket;
import dev.shortlist.campaign.join.KeyJoin;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.campaign.optimiser.Units;
import dev.shortlist.key.Keys;
import dev.shortlist.storage.Block;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;

/** Merges the customers of each household into one entry for the optimiser. For each offer, the entry stands for the member with the highest expected profit. */
final class Households {

    /** Salts the hash of a household's name, which breaks ties between households. */
    private static final long TIE_SEED = 0x6964_7365_636f_6e64L;

    private Households() {}

    /** @param names each candidate's household; a customer with a blank name counts as a household of one */
    static JavaRDD<Units> of(Candidates candidates, JavaRDD<Units> customers, JavaRDD<KeyTexts> names, int offers) {
        KeyedRecords members =
                CandidateRecords.of(candidates, names, customers, (firstRank, households, units, out) -> {
                    for (int unit = units.count() - 1; unit >= 0; unit--) {
                        int row = units.rank(unit, 0) - firstRank;
                        boolean alone = households.isBlank(row);
                        // Customers with no household are spread over the buckets by their ranks.
                        Block member = alone ? out.add(units.rank(unit, 0)) : households.addTo(out, row);
                        member.addByte(alone ? 1 : 0);
                        units.copyTo(member, unit);
                    }
                });
        return KeyJoin.of(List.of(members.withPayloadsOf(Units.width(offers, 1))))
                .map(bucket -> merged(bucket, offers));
    }

    private static Units merged(Bucket bucket, int offers) {
        Block units = new Block();
        Units member = new Units(new byte[Units.width(offers, 1)], offers, 1);
        for (int key = 0; key < bucket.keys(); key++) {
            Household shared = new Household(Keys.hash(bucket.text(key), TIE_SEED), offers);
            for (ByteBuffer record : bucket.records(0, key)) {
                boolean alone = record.get() != 0;
                record.get(member.bytes());
                if (alone) {
                    new Household(member.hash(0), offers).with(member).addTo(units);
                } else {
                    shared.with(member);
                }
            }
            shared.addTo(units);
        }
        return new Units(units.toArray(), offers, offers);
    }

    /** A household's most profitable member so far for each offer. The lowest hash wins a tie. */
    private record Household(long hash, double[] profits, long[] memberHashes, int[] ranks) {
        Household(long hash, int offers) {
            this(hash, new double[offers], new long[offers], new int[offers]);
        }

        /** For each offer, makes a customer the household's choice if their profit is the highest so far. {@code member} holds only that customer. */
        Household with(Units member) {
            for (int offer = 0; offer < profits.length; offer++) {
                double profit = member.profit(0, offer);
                int order = Double.compare(closedLast(profit), closedLast(profits[offer]));
                if (ranks[offer] == 0 || order > 0 || (order == 0 && member.hash(0) < memberHashes[offer])) {
                    profits[offer] = profit;
                    memberHashes[offer] = member.hash(0);
                    ranks[offer] = member.rank(0, offer);
                }
            }
            return this;
        }

        void addTo(Block units) {
            if (ranks[0] == 0) {
                return;
            }
            units.addLong(hash);
            Arrays.stream(profits).forEach(units::addDouble);
            Arrays.stream(ranks).forEach(units::addInt);
        }

        private static double closedLast(double profit) {
            return Double.isNaN(profit) ? Double.NEGATIVE_INFINITY : profit;
        }
    }
}
