package dev.shortlist.campaign.assignment;

import com.google.common.primitives.Bytes;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.CodeCounts;
import dev.shortlist.campaign.candidates.SelectionState;
import dev.shortlist.campaign.candidates.StateCode;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.definition.Campaign;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;

/**
 * The third stage of a selection, which draws the control group and assigns each other selected customer to a test cell (a variant of the
 * message).
 *
 * @param cells the number of customers in each cell, by cell name
 */
public record Assignment(SelectionState state, long control, Map<String, Long> cells) {
    public static Assignment of(String name, Campaign campaign, LocalDate date, SelectionState selected) {
        Candidates candidates = selected.candidates();

        return counted(
                campaign,
                selected,
                draw(campaign, candidates, selected.codes(), selected.remaining(), salt(name, date)));
    }

    /**
     * Draws separately within each offer, so that each offer has its own control group.
     *
     * @param offers for each customer, the position of their offer; negative for none
     */
    public static Assignment withinOffers(
            String name, Campaign campaign, LocalDate date, SelectionState selected, JavaRDD<byte[]> offers) {
        Candidates candidates = selected.candidates();

        long[] sizes = CodeCounts.of(offers);
        JavaRDD<byte[]> codes = selected.codes();
        for (int position = 0; position < campaign.offers().size(); position++) {
            int offer = position;
            JavaRDD<byte[]> withOffer = offers.map(part -> onlyThoseWith(offer, part));
            JavaRDD<byte[]> drawn = draw(campaign, candidates, withOffer, sizes[offer], salt(name, date));
            codes = codes.zip(drawn).map(part -> withDrawn(part._1(), part._2()));
        }
        return counted(campaign, selected, codes);
    }

    /** The salt includes the send date, or the same customers would be the controls week after week. */
    private static String salt(String campaign, LocalDate date) {
        return ":" + campaign + ":" + date;
    }

    /** @param saltSuffix follows the name of each draw in the salt of its hashes, as in control:spring:2027-01-06 */
    private static JavaRDD<byte[]> draw(
            Campaign campaign, Candidates candidates, JavaRDD<byte[]> selected, long count, String saltSuffix) {
        long controls = campaign.controlsAmong(count);
        JavaRDD<byte[]> codes = selected;
        if (controls > 0) {
            codes = RandomDraw.deal(
                    candidates, codes, "control" + saltSuffix, new long[] {controls}, new byte[] {StateCode.CONTROL});
        }
        // The last test cell takes the remaining customers, so a campaign with one cell needs no draw.
        int last = campaign.cellNames().size() - 1;
        if (last > 0) {
            long[] sizes = RandomDraw.apportion(
                    count - controls, List.copyOf(campaign.cells().values()));
            byte[] cells = Bytes.toArray(
                    IntStream.range(0, last).mapToObj(StateCode::cell).toList());
            codes = RandomDraw.deal(candidates, codes, "cells" + saltSuffix, Arrays.copyOf(sizes, last), cells);
        }
        return codes.map(part -> {
            byte[] after = part.clone();
            for (int row = 0; row < after.length; row++) {
                after[row] = after[row] == StateCode.ELIGIBLE ? StateCode.cell(last) : after[row];
            }
            return after;
        });
    }

    private static Assignment counted(Campaign campaign, SelectionState selected, JavaRDD<byte[]> drawn) {
        JavaRDD<byte[]> codes = selected.candidates().keep(drawn);
        long[] counts = CodeCounts.of(codes);
        Map<String, Long> cells = new LinkedHashMap<>();
        campaign.cellNames().forEach(cell -> cells.put(cell, counts[Byte.toUnsignedInt(StateCode.cell(cells.size()))]));
        return new Assignment(
                new SelectionState(selected.candidates(), codes, selected.steps()), counts[StateCode.CONTROL], cells);
    }

    private static byte[] onlyThoseWith(int offer, byte[] offers) {
        byte[] codes = new byte[offers.length];
        for (int row = 0; row < codes.length; row++) {
            codes[row] = offers[row] == offer ? StateCode.ELIGIBLE : StateCode.removed(0, Verdict.REMOVE);
        }
        return codes;
    }

    private static byte[] withDrawn(byte[] before, byte[] drawn) {
        byte[] codes = before.clone();
        for (int row = 0; row < codes.length; row++) {
            codes[row] = StateCode.isSelected(drawn[row]) ? drawn[row] : codes[row];
        }
        return codes;
    }
}
