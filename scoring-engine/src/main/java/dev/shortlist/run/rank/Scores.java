package dev.shortlist.run.rank;

import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowReader;
import dev.shortlist.storage.StoredRows;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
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
            if (!row.cell(0).isNull()) {
                action.accept(row.values());
            }
        });
    }

    /** Returns the scores of the ranks from {@code first} to {@code last}. */
    public double[] between(long first, long last) {
        DoubleStream.Builder scores = DoubleStream.builder();
        forRanksWithGaps(first, last, row -> scores.add(row.cell(SCORE).number()));
        return scores.build().toArray();
    }

    @Nullable
    Object[] at(long rank) {
        List<@Nullable Object[]> found = new ArrayList<>();
        forRanksWithGaps(rank, rank, row -> found.add(row.values()));
        return found.get(0);
    }

    public void forRanksWithGaps(long first, long last, Consumer<RowReader> action) {

        long before = 0;
        for (StoredRows.Part part : rows.parts()) {
            if (first <= last && before < last && before + part.rows() >= first) {
                rows.forRanks(folder, part, first, last, action);
            }
            before += part.rows();
        }
    }

    /** Returns the score at a rank. For an erased customer's rank, the result is a neighbouring row's score. */
    public double scoreAt(long rank) {
        return withoutKept().between(rank, rank)[0];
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
