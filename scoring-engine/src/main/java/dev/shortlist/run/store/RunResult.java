package dev.shortlist.run.store;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.google.common.base.Preconditions;
import dev.shortlist.storage.StoredRows;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run's row counts, rejects and warnings. A failed run also has a result if its rows were counted before the failure.
 *
 * @param source null in runs of version 0.1.0
 * @param unseenInputs the inputs whose every category was new to the model
 * @param rejects the key, field, reason and value of every reject
 */
@JsonIgnoreProperties({"scores", "distribution", "profile", "drift", "sample"})
@RecordBuilder
public record RunResult(
        @JsonProperty("engine") String engine,
        @JsonProperty("engine_reason") String engineReason,
        @JsonProperty("ranks_by") String ranksBy,
        @JsonProperty("rows") Rows rows,
        @JsonProperty("reject_reasons") List<RejectReason> rejectReasons,
        @JsonProperty("warnings") List<String> warnings,
        @JsonProperty("source") @Nullable SourceState source,

        @JsonProperty("unseen_inputs") @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<String> unseenInputs,

        @JsonProperty("rejects") StoredRows rejects,

        @JsonProperty("spelling") SourceSpelling spelling,
        @JsonProperty("lineage") Lineage lineage,
        @JsonProperty("seconds") double seconds)
        implements RunResultBuilder.With {

    /** Every row that is read is scored, rejected, or that of a customer who had been erased. */
    public record Rows(
            @JsonProperty("read") long read,
            @JsonProperty("scored") long scored,
            @JsonProperty("rejected") long rejected,
            @JsonProperty("erased") long erased) {
        public Rows {
            Preconditions.checkState(
                    read == scored + rejected + erased,
                    "%s rows were read, %s scored, %s rejected and %s erased",
                    read,
                    scored,
                    rejected,
                    erased);
        }
    }
}
