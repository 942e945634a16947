package dev.shortlist.run.rank;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/** How the scores of a run are spread. It is exact, and small enough to keep in the catalog. */
public record Distribution(
        @JsonProperty("count") long count,
        @JsonProperty("min") double min,
        @JsonProperty("max") double max,
        @JsonProperty("mean") double mean,
        @JsonProperty("histogram") List<Bin> histogram,
        @JsonProperty("deciles") List<Decile> deciles,
        @JsonProperty("percentiles") List<Percentile> percentiles) {
    /** The scores from {@code from} up to {@code to}; the last bin holds its upper end too. */
    public record Bin(
            @JsonProperty("from") double from,
            @JsonProperty("to") double to,
            @JsonProperty("count") long count) {}

    /** Decile 1 is the best tenth. */
    public record Decile(
            @JsonProperty("decile") int decile,
            @JsonProperty("count") long count,
            @JsonProperty("best") double best,
            @JsonProperty("worst") double worst,
            @JsonProperty("mean") double mean) {}

    /** The rank and score of the last customer in the top {@code percentile} percent. */
    public record Percentile(
            @JsonProperty("percentile") int percentile,
            @JsonProperty("rank") long rank,
            @JsonProperty("score") double score) {}
}
