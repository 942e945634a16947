package dev.shortlist.campaign.layout;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import com.google.common.collect.Range;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.history.Decision;
import dev.shortlist.campaign.history.DecisionTable;
import dev.shortlist.campaign.history.OfferFacts;
import dev.shortlist.campaign.history.Recipients;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.RowSource;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The list of customers to contact, in rank order: the key, score, rank and test cell, then the columns stored with the scores. It never
 * includes a control.
 *
 * <p>With offers, the offer comes before the cell, and the score and rank are those in that offer's run. With no model, there is no score or rank.
 *
 * @param added the columns between the key and the kept columns; see {@link Campaign#addedColumns}
 */
public record Audience(Scores scores, Recipients recipients, List<String> added) implements RowSource, Serializable {
    private static final int PART_RANKS = 1 << 17;

    public static Audience of(ScoringEngine engine, Release release, Recipients recipients) {
        return new Audience(
                release.candidates(engine),
                recipients,
                release.frozen().campaign().addedColumns());
    }

    @Override
    public List<Field> fields() {
        return Release.fieldsOf(scores, added);
    }

    @Override
    public int parts() {
        return slices().size();
    }

    @Override
    public void read(int part, Consumer<@Nullable Object[]> action) {
        forRanks(slices().get(part), (row, rank) -> action.accept(row));
    }

    /** Splits some ranks into ranges that are small enough to hold in memory as text. */
    static List<Range<Long>> slices(long first, long last) {
        return LongStream.iterate(first, start -> start <= last, start -> start + PART_RANKS)
                .mapToObj(start -> Range.closed(start, Math.min(last, start + PART_RANKS - 1)))
                .toList();
    }

    private List<Range<Long>> slices() {
        return slices(
                1,
                recipients.selected().files().stream()
                        .mapToLong(DecisionTable.File::lastRank)
                        .max()
                        .orElse(0));
    }

    /** Merges the run's rows with the decisions on a range of ranks. Each row comes with its rank in the run. */
    void forRanks(Range<Long> ranks, ObjLongConsumer<@Nullable Object[]> action) {
        Deque<Decision> due = new ArrayDeque<>();
        recipients.forRanks(scores.folder(), ranks.lowerEndpoint(), ranks.upperEndpoint(), due::add);
        if (!due.isEmpty()) {
            scores.forRanksWithGaps(rankOf(due.getFirst()), rankOf(due.getLast()), row -> {
                long rank = row.cell(Scores.RANK).bits();
                if (rank == rankOf(due.getFirst())) {
                    action.accept(listed(row.values(), due.remove()), rank);
                }
            });
        }
        Preconditions.checkState(due.isEmpty(), "The run lacks ranks that the release has");
    }

    private static long rankOf(Decision decision) {
        return requireNonNull(decision.rank());
    }

    /** Converts a row of the run to a row of the list. */
    private @Nullable Object[] listed(@Nullable Object[] scored, Decision decision) {
        Preconditions.checkState(
                decision.key().equals(scored[0]), "The run and the release differ at rank %s", decision.rank());
        OfferFacts.Given given = decision.given();
        int kept = scored.length - Scores.FIRST_KEPT;
        @Nullable Object[] listed = Arrays.copyOf(scored, 1 + added.size() + kept);
        System.arraycopy(scored, Scores.FIRST_KEPT, listed, 1 + added.size(), kept);
        if (given != null) {
            listed[Scores.SCORE] = given.score();
            listed[Scores.RANK] = given.rank();
            listed[Scores.FIRST_KEPT] = given.offer();
        }
        listed[added.size()] = decision.cell();
        return listed;
    }
}
