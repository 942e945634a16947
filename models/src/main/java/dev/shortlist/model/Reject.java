package dev.shortlist.model;

import dev.shortlist.Names;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Why a row got no score.
 *
 * @param reason contains no value from the row, so that rejects can be grouped and counted by reason
 */
public record Reject(String field, String reason, @Nullable String value) implements Serializable {
    @Override
    public String toString() {
        return field + (value == null ? "" : " " + Names.quote(value)) + " " + reason;
    }
}
