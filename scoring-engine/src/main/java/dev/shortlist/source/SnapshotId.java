package dev.shortlist.source;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.ShortlistException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Identifies one snapshot of a Delta or Iceberg table.
 *
 * @param table the table's identity, which distinguishes it from an earlier table with the same name and snapshot numbers
 */
public record SnapshotId(
        @JsonProperty("table") String table,
        @JsonProperty("number") long number) {
    /** Returns the error for a resumed run whose snapshot the table no longer has. */
    public ShortlistException gone(Source source, @Nullable Exception cause) {
        return new ShortlistException(
                ShortlistException.Code.INVALID,
                List.of("This run reads snapshot " + number + " of " + source.title()
                        + ", which the table no longer has. Start a new run."),
                cause);
    }
}
