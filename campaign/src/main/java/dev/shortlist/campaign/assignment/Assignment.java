package dev.shortlist.campaign.assignment;

import com.google.common.primitives.Bytes;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.CodeCounts;
import dev.shortlist.campaign.candidates.SelectionState;
import dev.shortlist.campaign.candidates.StateCode;
import dev.shortlist.campaign.definition.Campaign;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;

/**
 * The third stage of a selection: which of the selected are controls, and which cell each of the others is in.
 *
 * @param cells by name, how many each has
 */
public record Assignment(SelectionState state, long control, Map<String, Long> cells) {
    /** Each send date has draws of its own, or the same customers would be the controls week after week. */
    public static Assignment of(String name, Campaign campaign, LocalDate date, SelectionState selected) {
        Candidates candidates = selected.candidates();
        String salt = ":" + name + ":" + date;
        long controls = campaign.controlsAmong(selected.remaining());
        JavaRDD<byte[]> codes = selected.codes();
        if (controls > 0) {
            codes = RandomDraw.deal(
                    candidates, codes, "control" + salt, new long[] {controls}, new byte[] {StateCode.CONTROL});
        }
        // The last cell takes those who are left, so a campaign with one cell draws nothing.
        int last = campaign.cellNames().size() - 1;
        if (last > 0) {
            long[] sizes = RandomDraw.apportion(
                    selected.remaining() - controls,
                    List.copyOf(campaign.cells().values()));
            byte[] cells = Bytes.toArray(
                    IntStream.range(0, last).mapToObj(StateCode::cell).toList());
            codes = RandomDraw.deal(candidates, codes, "cells" + salt, Arrays.copyOf(sizes, last), cells);
        }
        codes = candidates.keep(codes.map(part -> {
            byte[] after = part.clone();
            for (int row = 0; row < after.length; row++) {
                after[row] = after[row] == StateCode.ELIGIBLE ? StateCode.cell(last) : after[row];
            }
            return after;
        }));
        long[] counts = CodeCounts.of(codes);
        Map<String, Long> cells = new LinkedHashMap<>();
        campaign.cellNames().forEach(cell -> cells.put(cell, counts[Byte.toUnsignedInt(StateCode.cell(cells.size()))]));
        return new Assignment(
                new SelectionState(candidates, codes, selected.steps()), counts[StateCode.CONTROL], cells);
    }
}
