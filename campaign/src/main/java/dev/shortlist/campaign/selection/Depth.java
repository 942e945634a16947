package dev.shortlist.campaign.selection;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.ranking.Portion;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import scala.Tuple2;

/** What a cut of so many percent, and no other limit, would take of the eligible: how many, down to which score and rank. */
public record Depth(
        @JsonProperty("percent") int percent,
        @JsonProperty("selected") long selected,
        @JsonProperty("cutoff") double cutoff,
        @JsonProperty("rank") long rank)
        implements Serializable {

    /** One for each whole percent; none if nobody is eligible. */
    public static List<Depth> all(Board board, Selection selection) {
        int cut = selection.waterfall().steps().size() - 1;
        Board.Layout layout = board.layout();
        List<Integer> counts =
                selection.verdicts().map(part -> eligible(part, cut).length).collect();
        long total = counts.stream().mapToLong(count -> count).sum();
        long[] before = new long[counts.size()];
        long passed = 0;
        for (int partition : layout.inRankOrder()) {
            before[partition] = passed;
            passed += counts.get(partition);
        }
        return selection
                .verdicts()
                .zip(board.scores())
                .mapPartitionsWithIndex(
                        (partition, only) -> {
                            Tuple2<byte[], double[]> part = only.next();
                            int[] rows = eligible(part._1(), cut);
                            List<Depth> depths = new ArrayList<>();
                            for (int percent = 1; percent <= 100; percent++) {
                                long selected = new Portion(BigDecimal.valueOf(percent), true).of(total);
                                long last = selected - before[partition] - 1;
                                if (last >= 0 && last < rows.length) {
                                    depths.add(new Depth(
                                            percent,
                                            selected,
                                            part._2()[rows[(int) last]],
                                            layout.firstRank(partition) + rows[(int) last]));
                                }
                            }
                            return depths.iterator();
                        },
                        true)
                .collect()
                .stream()
                .sorted(Comparator.comparingInt(Depth::percent))
                .toList();
    }

    static int[] eligible(byte[] verdicts, int cut) {
        return IntStream.range(0, verdicts.length)
                .filter(row -> Verdict.isSelected(verdicts[row]) || Verdict.stepOf(verdicts[row]) == cut)
                .toArray();
    }
}
