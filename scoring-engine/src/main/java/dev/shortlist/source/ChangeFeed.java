package dev.shortlist.source;

import dev.shortlist.text.TextFormat;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** What has changed in a table since a {@link Watermark}. */
public interface ChangeFeed {
    /** Returns the reason why the database does not compare keys, or detect blank keys, as Shortlist does; empty if the two agree. */
    Optional<String> keyMismatch(TextFormat format);

    /**
     * Returns the current watermark, or null if the table has no update time to take one from. Call this before any row is read.
     *
     * @param before the watermark of the last run on this source
     */
    @Nullable
    Watermark watermark(@Nullable Watermark before);

    /** Whether {@link #rowsSince} and the query for deleted or current keys are read in one snapshot. */
    boolean readsOneState();

    /** Returns false if the record of some changes since the watermark may have been purged. */
    boolean reachesBackTo(Watermark watermark);

    /** Counts the keys that changed since the watermark. Keys in a separate table of deleted keys are not counted. */
    long countSince(Watermark watermark);

    /** Returns all rows of the changed keys, plus all rows without a key, whose changes cannot be tracked. */
    Dataset<Row> rowsSince(Watermark watermark);

    /** Returns the keys that may have been deleted, as rows in which only the key can be read; empty if the source does not record deletions. */
    Optional<Dataset<Row>> keysSince(Watermark watermark);
}
