package dev.shortlist.campaign.allocation;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.Partitions;
import dev.shortlist.campaign.candidates.SelectionState;
import dev.shortlist.campaign.definition.CutLimits;
import dev.shortlist.run.rank.Portion;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The result of selecting a top percentage of the eligible customers, with no other limit: the number selected, and the last score and rank. */
public record Depth(
        @JsonProperty("percent") int percent,
        @JsonProperty("selected") long selected,
        @JsonProperty("cutoff") double cutoff,
        @JsonProperty("rank") long rank)
        implements Serializable {

    /** Returns the count and cutoff of selecting each whole percent from 1 to 100, or an empty list if nobody is eligible. */
    public static List<Depth> all(SelectionState state, CutLimits limits) {
        Candidates candidates = state.candidates();
        int cut = state.steps().size() - 1;
        Candidates.Layout layout = candidates.layout();
        List<Integer> counts = state.codes()
                .map(part -> SelectionState.reachingCut(part, cut).length)
                .collect();
        long total = counts.stream().mapToLong(count -> count).sum();
        long[] before = new long[counts.size()];
        long passed = 0;
        for (int partition = 0; partition < before.length; partition++) {
            before[partition] = passed;
            passed += counts.get(partition);
        }
        List<Depth> exact = Partitions.flatMap(state.codes(), candidates.scores(), (partition, codes, scores) -> {
                    int[] rows = SelectionState.reachingCut(codes, cut);
                    List<Depth> depths = new ArrayList<>();
                    for (int percent = 1; percent <= 100; percent++) {
                        long selected = new Portion(BigDecimal.valueOf(percent), true).of(total);
                        long last = selected - before[partition] - 1;
                        if (last >= 0 && last < rows.length) {
                            int row = rows[(int) last];
                            depths.add(new Depth(percent, selected, scores[row], layout.firstRank(partition) + row));
                        }
                    }
                    return depths.iterator();
                })
                .collect()
                .stream()
                .sorted(Comparator.comparingInt(Depth::percent))
                .toList();
        return limits.includesTies() ? withTies(exact, state, before) : exact;
    }

    /** @param before for each partition, how many eligible customers rank above its first row */
    private static List<Depth> withTies(List<Depth> exact, SelectionState state, long[] before) {
        int cut = state.steps().size() - 1;
        Candidates.Layout layout = state.candidates().layout();
        double[] cutoffs = exact.stream().mapToDouble(Depth::cutoff).sorted().toArray();
        Map<Double, Depth> lastTied = Partitions.flatMap(
                        state.codes(), state.candidates().scores(), (partition, codes, scores) -> {
                            int[] rows = SelectionState.reachingCut(codes, cut);
                            long firstRank = layout.firstRank(partition);
                            return IntStream.range(0, rows.length)
                                    .filter(i -> i == rows.length - 1 || scores[rows[i]] != scores[rows[i + 1]])
                                    .filter(i -> Arrays.binarySearch(cutoffs, scores[rows[i]]) >= 0)
                                    .mapToObj(i -> new Depth(
                                            0, before[partition] + i + 1, scores[rows[i]], firstRank + rows[i]))
                                    .iterator();
                        })
                .collect()
                .stream()
                .collect(Collectors.toMap(
                        Depth::cutoff, depth -> depth, BinaryOperator.maxBy(Comparator.comparingLong(Depth::rank))));
        return exact.stream()
                .map(depth -> {
                    Depth last = requireNonNull(lastTied.get(depth.cutoff));
                    return new Depth(depth.percent, last.selected, depth.cutoff, last.rank);
                })
                .toList();
    }
}
