package dev.shortlist.run.store;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.drift.Drift;
import dev.shortlist.run.rank.Distribution;
import dev.shortlist.storage.StoredRows;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The ranked scores and statistics of a published run. They are stored in one document with the {@link RunResult}.
 *
 * @param profile the file against which the next run's drift is measured
 * @param drift null if there is no previous run
 * @param sample the inputs of a few customers, against whom scores are explained; null in runs from before those were kept
 */
@JsonIgnoreProperties(ignoreUnknown = true)
@RecordBuilder
public record RankedScores(
        @JsonProperty("scores") StoredRows scores,
        @JsonProperty("distribution") Distribution distribution,
        @JsonProperty("profile") String profile,
        @JsonProperty("drift") @Nullable Drift drift,
        @JsonProperty("sample") @Nullable StoredRows sample)
        implements RankedScoresBuilder.With {}
