package dev.shortlist.campaign.allocation;

import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.CodeCounts;
import dev.shortlist.campaign.candidates.Partitions;
import dev.shortlist.campaign.candidates.StateCode;
import dev.shortlist.campaign.optimiser.ExactSums;
import dev.shortlist.campaign.optimiser.Population;
import dev.shortlist.campaign.optimiser.Units;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;

/** A plan's counts and profit for each offer, added up from the actual decisions after the controls and test cells are drawn. */
final class SentTotals implements Serializable {

    private final double scale;
    private final long[] controls;
    private final long[][] cells;
    private final ExactSums ofContacted;
    private final ExactSums ofControls;
    private final long[] unscored;
    private final long[] unvalued;

    private SentTotals(EligibleCustomers customers, double scale, int cellCount) {
        int offers = customers.units().offers();
        this.scale = scale;
        controls = new long[offers];
        cells = new long[offers][cellCount];
        ofContacted = new ExactSums(offers);
        ofControls = new ExactSums(offers);
        unscored = customers.unscored().clone();
        unvalued = customers.unvalued().clone();
    }

    static SentTotals of(
            JavaRDD<EligibleCustomers> customers,
            JavaRDD<byte[]> codes,
            JavaRDD<byte[]> offers,
            Candidates.Layout layout,
            double scale,
            int cellCount) {
        JavaRDD<SentTotals> parts = Partitions.flatMap(customers, codes.zip(offers), (partition, own, decided) -> {
            SentTotals totals = new SentTotals(own, scale, cellCount);
            totals.add(own.units(), decided._1(), decided._2(), layout.firstRank(partition));
            return List.of(totals).iterator();
        });
        return parts.reduce(SentTotals::merge);
    }

    long contacted(int offer) {
        return Arrays.stream(cells[offer]).sum();
    }

    long inCell(int offer, int cell) {
        return cells[offer][cell];
    }

    long controls(int offer) {
        return controls[offer];
    }

    double profitOfContacted(int offer) {
        return ofContacted.get(offer) / scale;
    }

    double profitOfControls(int offer) {
        return ofControls.get(offer) / scale;
    }

    long unscored(int offer) {
        return unscored[offer];
    }

    long unvalued(int offer) {
        return unvalued[offer];
    }

    private void add(Units units, byte[] codes, byte[] offers, long firstRank) {
        for (int unit = units.count() - 1; unit >= 0; unit--) {
            int row = (int) (units.rank(unit, 0) - firstRank);
            int offer = offers[row];
            if (StateCode.isContacted(codes[row])) {
                cells[offer][StateCode.cellOf(codes[row])]++;
                ofContacted.add(offer, Population.whole(units.profit(unit, offer), scale));
            } else if (codes[row] == StateCode.CONTROL) {
                controls[offer]++;
                ofControls.add(offer, Population.whole(units.profit(unit, offer), scale));
            }
        }
    }

    private SentTotals merge(SentTotals other) {
        for (int offer = 0; offer < controls.length; offer++) {
            controls[offer] += other.controls[offer];
            cells[offer] = CodeCounts.plus(cells[offer], other.cells[offer]);
            unscored[offer] += other.unscored[offer];
            unvalued[offer] += other.unvalued[offer];
        }
        ofContacted.merge(other.ofContacted);
        ofControls.merge(other.ofControls);
        return this;
    }
}
