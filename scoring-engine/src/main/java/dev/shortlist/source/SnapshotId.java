package dev.shortlist.source;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.ShortlistException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One state of a Delta or Iceberg table.
 *
 * @param table tells it from another that has had the same name and numbers
 */
public record SnapshotId(
        @JsonProperty("table") String table,
        @JsonProperty("number") long number) {
    /** For a resumed run that cannot open it. */
    public ShortlistException gone(Source source, @Nullable Exception cause) {
        return new ShortlistException(
                ShortlistException.Code.INVALID,
                List.of("This run reads snapshot " + number + " of " + source.title()
                        + ", which the table no longer has. Start a new run."),
                cause);
    }
}
