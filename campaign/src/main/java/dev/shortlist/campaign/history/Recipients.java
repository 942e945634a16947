package dev.shortlist.campaign.history;

import static java.util.Objects.requireNonNull;

import dev.shortlist.campaign.definition.FileGroup;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.StoredRows;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/**
 * The customers of a release who are to be contacted: everyone selected, except the controls and the customers left out at an export or bounced.
 *
 * @param offers the only offers whose recipients count; null for all
 * @param sample the ranks of the only recipients to visit, in order; null for all
 */
public record Recipients(
        DecisionTable selected,
        List<DecisionTable> leftOut,
        @Nullable List<String> offers,
        @Nullable List<Long> sample) implements Serializable {
    public Recipients(DecisionTable selected, List<DecisionTable> leftOut) {
        this(selected, leftOut, null, null);
    }

    public Recipients only(List<Long> ranks) {
        return new Recipients(selected, leftOut, offers, ranks);
    }

    /** Returns the recipients whose offers are exported in these files, which share one layout. */
    public Recipients in(FileGroup group) {
        return new Recipients(selected, leftOut, group.offers(), sample);
    }

    /** Visits the recipients with ranks from {@code first} to {@code last}, in rank order. */
    public void forRanks(Folder folder, long first, long last, Consumer<Decision> action) {
        if (sample != null) {
            sample.stream()
                    .filter(rank -> rank >= first && rank <= last)
                    .forEach(rank -> selected.forRanks(folder, rank, rank, action));
            return;
        }
        Set<Object> gone = leftOut.stream()
                .flatMap(table -> table.between(folder, first, last).stream())
                .map(Decision::key)
                .collect(Collectors.toSet());
        selected.forRanks(folder, first, last, decision -> {
            if (decision.outcome() == Decision.Outcome.SELECTED
                    && !gone.contains(decision.key())
                    && (offers == null
                            || offers.contains(requireNonNull(decision.given()).offer()))) {
                action.accept(decision);
            }
        });
    }

    /** Returns the recipients' decisions as a Dataset. */
    public Dataset<Row> dataset(ScoringEngine engine) {
        Dataset<Row> all = engine.dataset(selected.rows())
                .where(functions.col("outcome").equalTo(Decision.Outcome.SELECTED.toString()))
                .where(
                        offers == null
                                ? functions.lit(true)
                                : functions.col(Release.OFFER).isInCollection(offers));
        if (leftOut.isEmpty()) {
            return all;
        }
        List<DecisionTable.File> files =
                leftOut.stream().flatMap(table -> table.files().stream()).toList();
        Dataset<Row> gone = engine.dataset(new DecisionTable(selected.key(), files).rows());
        return all.join(gone.select(StoredRows.KEY), StoredRows.KEY, "left_anti");
    }
}
