package dev.shortlist.campaign.layout;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import dev.shortlist.campaign.history.Decision;
import dev.shortlist.campaign.history.OfferFacts;
import dev.shortlist.campaign.history.Recipients;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.RowReader;
import dev.shortlist.storage.RowSource;
import dev.shortlist.storage.StoredRows;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The list of customers to contact, in rank order: the key, score, rank and test cell, then the columns stored with the scores. It never
 * includes a control.
 *
 * <p>With offers, the offer comes before the cell, and the score and rank are those in that offer's run.
 */
public record Audience(Scores scores, Recipients recipients) implements RowSource, Serializable {
    @Override
    public List<Field> fields() {
        return Release.fieldsOf(scores, recipients.selected().offers());
    }

    @Override
    public int parts() {
        return scores.rows().parts().size();
    }

    @Override
    public void read(int part, Consumer<@Nullable Object[]> action) {
        readWithPositions(part, (row, position) -> action.accept(row));
    }

    /** Merges one of the run's files with the decisions on its ranks. Each row comes with its position in that file. */
    void readWithPositions(int part, ObjIntConsumer<@Nullable Object[]> action) {
        List<StoredRows.Part> files = scores.rows().parts();
        long before =
                files.stream().limit(part).mapToLong(StoredRows.Part::rows).sum();
        int rows = Math.toIntExact(files.get(part).rows());
        Due due = new Due(before + 1, rows, recipients.selected().offers() > 0);
        recipients.forRanks(scores.folder(), before + 1, before + rows, due::add);
        if (due.end > 0) {
            scores.rows()
                    .forRanks(
                            scores.folder(),
                            files.get(part),
                            before + due.start + 1,
                            before + due.end,
                            row -> due.send(row, action));
        }
    }

    /** The recipients in one of the run's files. They take only a few bytes a row, since several files are rendered at once. */
    private static final class Due {
        private final long firstRank;
        private final @Nullable String[] cells;
        private final int[] keyHashes;
        private final String[] offers;
        private final double[] offerScores;
        private final long[] offerRanks;

        private int start = Integer.MAX_VALUE;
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
            cells[row] = requireNonNull(decision.cell());
            keyHashes[row] = decision.key().hashCode();
            OfferFacts.Given given = decision.given();
            if (given != null) {
                offers[row] = given.offer();
                offerScores[row] = given.score();
                offerRanks[row] = given.rank();
            }
            start = Math.min(start, row);
            end = Math.max(end, row + 1);
        }

        /** Converts a row of the run to a row of the list and passes it to {@code action}. Rows of non-recipients are skipped. */
        void send(RowReader inRun, ObjIntConsumer<@Nullable Object[]> action) {
            int row = (int) inRun.position();
            if (cells[row] == null) {
                return;
            }
            @Nullable Object[] scored = inRun.values();
            Preconditions.checkState(
                    keyHashes[row] == requireNonNull(scored[0]).hashCode(),
                    "The run and the release differ at rank %s",
                    firstRank + row);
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
            action.accept(listed, row);
        }
    }
}
