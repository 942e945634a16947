package dev.shortlist.registry;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.model.RankBy;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One immutable version of a named model. */
@JsonPropertyOrder({"name", "version", "sha256", "added_at", "class"})
public record ModelVersion(
        String name,
        int version,
        String sha256,
        Instant addedAt,

        @JsonProperty("class") @JsonInclude(ALWAYS) @Nullable
        String classLabel,

        @JsonInclude(ALWAYS) @Nullable String output,
        boolean ascending,
        @JsonUnwrapped ModelDescription description) {
    public RankBy rankBy() {
        return new RankBy(classLabel, output, ascending);
    }

    @Override
    public String toString() {
        return name + "@" + version;
    }
}
