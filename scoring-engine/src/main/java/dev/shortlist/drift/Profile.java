package dev.shortlist.drift;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Maps;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How a run's scores and inputs were spread, kept for the next run to compare itself with.
 *
 * @param inputsOf the run that read these inputs; an incremental run hands on those of the last full one
 */
public record Profile(
        @JsonProperty("score") Histogram score,
        @JsonProperty("inputs") Map<String, Histogram> inputs,
        @JsonProperty("inputs_of") long inputsOf) {

    /** @param pieces the histograms of each piece, by input */
    public static Profile of(long run, Histogram score, Stream<Map<String, Histogram>> pieces) {
        Map<String, Histogram.Builder> sums = new LinkedHashMap<>();
        pieces.forEach(piece -> piece.forEach((input, histogram) -> sums.computeIfAbsent(
                        input, unused -> new Histogram.Builder(InputProfiler.BUCKETS))
                .add(histogram)));
        return new Profile(score, new LinkedHashMap<>(Maps.transformValues(sums, Histogram.Builder::build)), run);
    }
}
