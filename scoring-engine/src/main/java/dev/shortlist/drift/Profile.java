package dev.shortlist.drift;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Map;

/**
 * The histograms of a run's scores and inputs, stored as the baseline for the next run's drift check.
 *
 * @param inputsOf the id of the run that read these inputs; an incremental run reuses the last full run's histograms
 */
public record Profile(
        @JsonProperty("score") Histogram score,
        @JsonProperty("inputs") Map<String, Histogram> inputs,
        @JsonProperty("inputs_of") long inputsOf) {}
