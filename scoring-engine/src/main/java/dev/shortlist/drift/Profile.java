package dev.shortlist.drift;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Map;

/**
 * How a run's scores and inputs were spread, kept for the next run to compare itself with.
 *
 * @param inputsOf the run that read these inputs; an incremental run hands on those of the last full one
 */
public record Profile(
        @JsonProperty("score") Histogram score,
        @JsonProperty("inputs") Map<String, Histogram> inputs,
        @JsonProperty("inputs_of") long inputsOf) {}
