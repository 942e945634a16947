package dev.shortlist.run.rank;

import static java.util.Objects.requireNonNull;

import dev.shortlist.storage.Folder;
import dev.shortlist.storage.StoredRows;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The ranked rows of a run, read with no Spark job. A row is the key, the score, the rank, then any columns stored beside the scores. */
public record Scores(Folder folder, StoredRows rows) implements Serializable {
    public static final int SCORE = 1;
    public static final int RANK = 2;
    public static final int FIRST_KEPT = 3;

    public long count() {
        return rows.count();
    }

    public Scores withoutKept() {
        return new Scores(folder, rows.narrowed(FIRST_KEPT));
    }

    /**
     * Visits the rows with ranks from {@code first} to {@code last}, found by Parquet's page indexes. The ranks of
     * erased customers are skipped.
     */
    public void forRanks(long first, long last, Consumer<@Nullable Object[]> action) {
        forRanksWithGaps(first, last, row -> {
            if (row[0] != null) {
                action.accept(row);
            }
        });
    }

    @Nullable
    Object[] at(long rank) {
        List<@Nullable Object[]> found = new ArrayList<>();
        forRanksWithGaps(rank, rank, found::add);
        return found.get(0);
    }

    private void forRanksWithGaps(long first, long last, Consumer<@Nullable Object[]> action) {

        long before = 0;
        for (StoredRows.Part part : rows.parts()) {
            if (first <= last && before < last && before + part.rows() >= first) {
                rows.forRanks(folder, part, first, last, row -> action.accept(row.values()));
            }
            before += part.rows();
        }
    }

    /** Returns the score at a rank. For an erased customer's rank, the result is a neighbouring row's score. */
    public double scoreAt(long rank) {
        return (Double) requireNonNull(withoutKept().at(rank)[SCORE]);
    }

    public Optional<@Nullable Object[]> find(String key) {
        return rows.positionOf(folder, key).map(position -> at(position + 1));
    }

    /** The furthest rank from {@code rank} that has the same score, going towards {@code limit}. */
    public long endOfTie(long rank, long limit) {
        double score = scoreAt(rank);
        long direction = Long.signum(limit - rank);
        long same = 0;
        long different = Math.abs(limit - rank) + 1;
        // Most ties are short, so search with doubling steps first, and then by bisection.
        while (different - same > 1) {
            long tried = Math.min(2 * same + 1, (same + different) / 2);
            if (scoreAt(rank + direction * tried) == score) {
                same = tried;
            } else {
                different = tried;
            }
        }
        return rank + direction * same;
    }
}
