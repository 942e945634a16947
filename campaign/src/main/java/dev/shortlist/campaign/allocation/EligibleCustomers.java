package dev.shortlist.campaign.allocation;

import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.SelectionState;
import dev.shortlist.campaign.optimiser.Units;
import dev.shortlist.storage.Block;
import java.io.Serializable;
import org.apache.spark.api.java.JavaRDD;

/**
 * The eligible customers of one partition packed as the optimiser's input, with counts of the customers to whom each offer is not open.
 *
 * @param unscored for each offer, how many customers pass its exclusions but have no score; {@code unvalued} counts those with a score but no value
 */
record EligibleCustomers(Units units, long[] unscored, long[] unvalued) implements Serializable {
    static JavaRDD<EligibleCustomers> of(SelectionState eligible, JavaRDD<OfferRows> offers) {
        Candidates candidates = eligible.candidates();
        return candidates.keep(
                offers.zip(candidates.hashes("offers", eligible.codes())).map(part -> of(part._1(), part._2())));
    }

    private static EligibleCustomers of(OfferRows rows, long[] hashes) {
        int offers = rows.terms().size();
        long[] unscored = new long[offers];
        long[] unvalued = new long[offers];
        Block units = new Block();
        for (int row = 0, next = 0; row < rows.size(); row++) {
            if (rows.isEligible(row)) {
                units.addLong(hashes[next++]);
                for (int offer = 0; offer < offers; offer++) {
                    boolean excluded = rows.excludedBy(offer, row) != null;
                    double profit = excluded ? Double.NaN : rows.profit(offer, row);
                    if (!excluded && Double.isNaN(profit)) {
                        (Double.isNaN(rows.score(offer, row)) ? unscored : unvalued)[offer]++;
                    }
                    units.addDouble(profit);
                }
                units.addInt(rows.scores().ranks()[0][row]);
            }
        }
        return new EligibleCustomers(new Units(units.toArray(), offers, 1), unscored, unvalued);
    }
}
