package dev.shortlist.campaign.allocation;

import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.KeyIds;
import dev.shortlist.campaign.candidates.Partitions;
import dev.shortlist.campaign.optimiser.Units;
import dev.shortlist.storage.Block;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/** Merges the customers of each household into one entry for the optimiser. For each offer, the entry stands for the member with the highest expected profit. */
final class Households {
    private static final int BUCKET_BYTES = 24 << 20;
    private static final int ID = 2 * Long.BYTES;

    private Households() {}

    /** @param ids each candidate's household id; a customer with a blank id counts as a household of one */
    static JavaRDD<Units> of(Candidates candidates, JavaRDD<Units> customers, JavaRDD<long[]> ids, int offers) {
        Candidates.Layout layout = candidates.layout();
        int buckets = candidates.buckets(candidates.count() * (ID + Units.width(offers, 1)), BUCKET_BYTES);
        JavaRDD<Tuple2<Integer, byte[][]>> packed = Partitions.flatMap(
                customers,
                ids,
                (partition, units, households) -> sent(units, households, layout.firstRank(partition), buckets));
        return Partitions.shuffle(JavaPairRDD.fromJavaRDD(packed), buckets)
                .mapPartitions(blocks -> List.of(merged(blocks, offers)).iterator());
    }

    /** Packs customers for a shuffle by household: each bucket gets one block of household ids and one of the members' profits and ranks. */
    private static Iterator<Tuple2<Integer, byte[][]>> sent(Units customers, long[] ids, long firstRank, int buckets) {
        Block[] households = Stream.generate(Block::new).limit(buckets).toArray(Block[]::new);
        Block[] members = Stream.generate(Block::new).limit(buckets).toArray(Block[]::new);
        for (int unit = customers.count() - 1; unit >= 0; unit--) {
            int row = (int) (customers.rank(unit, 0) - firstRank);
            boolean alone = KeyIds.isBlank(ids, row);
            long second = alone ? customers.hash(unit) : ids[2 * row + 1];
            int bucket = (int) ((second >>> 32) * buckets >>> 32);
            households[bucket].addLong(alone ? customers.rank(unit, 0) : ids[2 * row]);
            households[bucket].addLong(second);
            customers.copyTo(members[bucket], unit);
        }
        return IntStream.range(0, buckets)
                .filter(bucket -> members[bucket].size() > 0)
                .mapToObj(bucket ->
                        new Tuple2<>(bucket, new byte[][] {households[bucket].toArray(), members[bucket].toArray()}))
                .iterator();
    }

    private static Units merged(Iterator<byte[][]> blocks, int offers) {
        KeyIds known = new KeyIds();
        List<Household> households = new ArrayList<>();
        blocks.forEachRemaining(block -> {
            Units members = new Units(block[1], offers, 1);
            for (int unit = members.count() - 1; unit >= 0; unit--) {
                long hash = Block.longAt(block[0], unit * ID + Long.BYTES);
                int number = known.add(Block.longAt(block[0], unit * ID), hash);
                if (number == households.size()) {
                    households.add(new Household(hash, offers));
                }
                households.get(number).add(members, unit);
            }
        });
        Block units = new Block();
        households.forEach(household -> household.addTo(units));
        return new Units(units.toArray(), offers, offers);
    }

    /** A household's most profitable member so far for each offer. The lowest hash wins a tie. */
    private record Household(long hash, double[] profits, long[] memberHashes, int[] ranks) {
        Household(long hash, int offers) {
            this(hash, new double[offers], new long[offers], new int[offers]);
        }

        void add(Units members, int member) {
            for (int offer = 0; offer < profits.length; offer++) {
                double profit = members.profit(member, offer);
                int order = Double.compare(closedLast(profit), closedLast(profits[offer]));
                if (ranks[offer] == 0 || order > 0 || (order == 0 && members.hash(member) < memberHashes[offer])) {
                    profits[offer] = profit;
                    memberHashes[offer] = members.hash(member);
                    ranks[offer] = members.rank(member, offer);
                }
            }
        }

        void addTo(Block units) {
            units.addLong(hash);
            Arrays.stream(profits).mapToLong(Double::doubleToRawLongBits).forEach(units::addLong);
            Arrays.stream(ranks).forEach(units::addInt);
        }

        private static double closedLast(double profit) {
            return Double.isNaN(profit) ? Double.NEGATIVE_INFINITY : profit;
        }
    }
}
