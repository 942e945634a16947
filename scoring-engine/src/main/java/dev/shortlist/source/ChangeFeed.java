package dev.shortlist.source;

import dev.shortlist.text.TextFormat;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** What has changed in a table since a {@link Watermark}. */
public interface ChangeFeed {
    /** In words, why the source does not tell keys apart, and from no key, as Shortlist does. */
    Optional<String> keyMismatch(TextFormat format);

    /**
     * Where the changes end now; null if there is nothing to tell by. It must be taken before any row is read.
     *
     * @param before that of the last run on this source
     */
    @Nullable
    Watermark watermark(@Nullable Watermark before);

    /** Whether {@link #rowsSince} and the keys are read in one snapshot. */
    boolean readsOneState();

    /** False if changes may have been purged since the watermark. */
    boolean reachesBackTo(Watermark watermark);

    /** How many keys there are to look up, without those in a table of deleted ones. */
    long countSince(Watermark watermark);

    /** Every row of the keys that have changed, and every row without a key, which no change can name. */
    Dataset<Row> rowsSince(Watermark watermark);

    /** The keys that may be gone, as rows of which only the key can be read; empty if the source does not list them. */
    Optional<Dataset<Row>> keysSince(Watermark watermark);
}
