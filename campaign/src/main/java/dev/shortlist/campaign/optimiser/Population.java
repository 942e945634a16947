package dev.shortlist.campaign.optimiser;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function0;

/**
 * All the units (customers or households) of a problem, on the executors. Profits are compared and added as whole numbers, so that no
 * result depends on how the units are split.
 *
 * @param paying for each offer, how many units it would earn a positive profit from
 * @param scale what a profit is multiplied by to make it whole
 */
public record Population(JavaRDD<Units> units, long count, long[] paying, double scale) {
    /** The most bits that a profit has once it is scaled to an integer, so that a million profits can be summed in a long. */
    static final int PROFIT_BITS = 42;

    /** A total that one task builds up. Merging must not depend on the order. */
    public interface Tally<T> extends Serializable {
        void add(Units units);

        T merge(T other);
    }

    public static Population of(JavaRDD<Units> units, int offers) {
        Census census = tally(units, () -> new Census(offers));
        double scale = Math.scalb(1.0, PROFIT_BITS - 1 - Math.getExponent(census.highest));
        return new Population(units, census.count, census.paying, scale);
    }

    public int offers() {
        return paying.length;
    }

    /** Returns a sample of about one customer or household in 2 to the power of {@code bits}, with the same profit scale. */
    Population sample(int bits, UnaryOperator<JavaRDD<Units>> keep) {
        Population sample = of(keep.apply(units.map(all -> all.sample(bits))), offers());
        return new Population(sample.units, sample.count, sample.paying, scale);
    }

    /** Scales and rounds a profit to a whole number of at least 1. Returns 0 if the offer is ruled out for the customer or earns nothing. */
    public static long whole(double profit, double scale) {
        return profit > 0 ? Math.max(1, Math.round(profit * scale)) : 0;
    }

    /** One pass over all the customers or households. The driver gets one tally, however many partitions there are. */
    <T extends Tally<T>> T tally(Function0<T> empty) {
        return tally(units, empty);
    }

    private static <T extends Tally<T>> T tally(JavaRDD<Units> units, Function0<T> empty) {
        return units.coalesce(units.context().defaultParallelism())
                .mapPartitions(blocks -> {
                    T tally = empty.call();
                    blocks.forEachRemaining(tally::add);
                    return List.of(tally).iterator();
                })
                .treeReduce((first, second) -> first.merge(second));
    }

    private static final class Census implements Tally<Census> {

        private final long[] paying;
        private long count;

        /** The highest profit so far. It starts above zero so that the scale cannot overflow. */
        private double highest = 1e-100;

        Census(int offers) {
            paying = new long[offers];
        }

        @Override
        public void add(Units units) {
            count += units.count();
            for (int unit = units.count() - 1; unit >= 0; unit--) {
                for (int offer = 0; offer < paying.length; offer++) {
                    double profit = units.profit(unit, offer);
                    paying[offer] += profit > 0 ? 1 : 0;
                    highest = profit > highest ? profit : highest;
                }
            }
        }

        @Override
        public Census merge(Census other) {
            count += other.count;
            highest = Math.max(highest, other.highest);
            Arrays.setAll(paying, offer -> paying[offer] + other.paying[offer]);
            return this;
        }
    }
}
