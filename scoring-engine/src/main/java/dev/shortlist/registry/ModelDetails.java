package dev.shortlist.registry;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The version that a reference means, with all the aliases and versions of its model. */
public record ModelDetails(@JsonUnwrapped ModelVersion current, Map<String, Integer> aliases, List<Summary> versions) {
    /** A summary of one version of the model. */
    public record Summary(
            int version,
            String sha256,
            Instant addedAt,
            boolean ascending,
            @Nullable String engine,
            @JsonInclude(ALWAYS) @Nullable String ranksBy) {
        static Summary of(ModelVersion version) {
            return new Summary(
                    version.version(),
                    version.sha256(),
                    version.addedAt(),
                    version.ascending(),
                    version.description().engine(),
                    version.description().ranksBy());
        }
    }
}
