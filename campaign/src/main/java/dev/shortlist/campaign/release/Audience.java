package dev.shortlist.campaign.release;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.shortlist.campaign.history.Decision;
import dev.shortlist.campaign.history.OfferFacts;
import dev.shortlist.campaign.history.Recipients;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.RowSource;
import dev.shortlist.storage.StoredRows;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The list of customers to contact, in rank order: the key, score, rank and test cell, then the columns stored with the scores. It never
 * includes a control.
 *
 * <p>With offers, the offer comes before the cell, and the score and rank are those in that offer's run.
 */
record Audience(Scores scores, Recipients recipients) implements RowSource {
    @Override
    public List<Field> fields() {
        return Release.fieldsOf(scores, recipients.selected().offers());
    }

    /** The row of the recipient who has this rank in the run. */
    void readRank(long rank, Consumer<@Nullable Object[]> action) {
        Due due = new Due(rank, 1, recipients.selected().offers() > 0);
        recipients.forRanks(scores.folder(), rank, rank, due::add);
        scores.forRanks(rank, rank, row -> due.send(row, action));
    }

    @Override
    public int parts() {
        return scores.rows().parts().size();
    }

    /** Merges one of the run's files with the decisions on its ranks. */
    @Override
    public void read(int part, Consumer<@Nullable Object[]> action) {
        List<StoredRows.Part> files = scores.rows().parts();
        long before =
                files.stream().limit(part).mapToLong(StoredRows.Part::rows).sum();
        int rows = Math.toIntExact(files.get(part).rows());
        Due due = new Due(before + 1, rows, recipients.selected().offers() > 0);
        recipients.forRanks(scores.folder(), before + 1, before + rows, due::add);
        scores.rows().forEach(scores.folder(), before, before + due.end, row -> due.send(row, action));
    }

    /** The recipients in one of the run's files. They take only a few bytes a row, since a slow download keeps them in memory for a long time. */
    private static final class Due {
        private final long firstRank;
        private final @Nullable String[] cells;
        private final int[] keyHashes;
        private final String[] offers;
        private final double[] offerScores;
        private final long[] offerRanks;
        private final Interner<String> names = Interners.newStrongInterner();
        private int end;

        Due(long firstRank, int rows, boolean withOffers) {
            this.firstRank = firstRank;
            cells = new String[rows];
            keyHashes = new int[rows];
            offers = new String[withOffers ? rows : 0];
            offerScores = new double[offers.length];
            offerRanks = new long[offers.length];
        }

        void add(Decision decision) {
            int row = (int) (requireNonNull(decision.rank()) - firstRank);
            cells[row] = names.intern(requireNonNull(decision.cell()));
            keyHashes[row] = decision.key().hashCode();
            OfferFacts.Given given = decision.given();
            if (given != null) {
                offers[row] = names.intern(given.offer());
                offerScores[row] = given.score();
                offerRanks[row] = given.rank();
            }
            end = Math.max(end, row + 1);
        }

        /** Converts a row of the run to a row of the list and passes it to {@code action}. Rows of non-recipients are skipped. */
        void send(@Nullable Object[] scored, Consumer<@Nullable Object[]> action) {
            long rank = (Long) requireNonNull(scored[Scores.RANK]);
            int row = (int) (rank - firstRank);
            if (cells[row] == null) {
                return;
            }
            Preconditions.checkState(
                    keyHashes[row] == requireNonNull(scored[0]).hashCode(),
                    "The run and the release differ at rank %s",
                    rank);
            int added = offers.length == 0 ? 1 : 2;
            @Nullable Object[] listed = Arrays.copyOf(scored, scored.length + added);
            System.arraycopy(
                    scored, Scores.FIRST_KEPT, listed, Scores.FIRST_KEPT + added, scored.length - Scores.FIRST_KEPT);
            if (offers.length > 0) {
                listed[Scores.SCORE] = offerScores[row];
                listed[Scores.RANK] = offerRanks[row];
                listed[Scores.FIRST_KEPT] = offers[row];
            }
            listed[Scores.FIRST_KEPT + added - 1] = cells[row];
            action.accept(listed);
        }
    }
}
