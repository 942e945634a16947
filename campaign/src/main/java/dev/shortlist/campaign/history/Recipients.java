package dev.shortlist.campaign.history;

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

/** The customers of a release who are to be contacted: everyone selected, except the controls and the customers left out at an export or bounced. */
public record Recipients(DecisionTable selected, List<DecisionTable> leftOut) implements Serializable {
    /** Visits the recipients with ranks from {@code first} to {@code last}, in rank order. */
    public void forRanks(Folder folder, long first, long last, Consumer<Decision> action) {
        Set<Object> gone = leftOut.stream()
                .flatMap(table -> table.between(folder, first, last).stream())
                .map(Decision::key)
                .collect(Collectors.toSet());
        selected.forRanks(folder, first, last, decision -> {
            if (decision.outcome() == Decision.Outcome.SELECTED && !gone.contains(decision.key())) {
                action.accept(decision);
            }
        });
    }

    /** Returns the recipients' decisions as a Dataset. */
    public Dataset<Row> dataset(ScoringEngine engine) {
        Dataset<Row> all =
                selected.dataset(engine).where(functions.col("outcome").equalTo(Decision.Outcome.SELECTED.toString()));
        if (leftOut.isEmpty()) {
            return all;
        }
        List<DecisionTable.File> files =
                leftOut.stream().flatMap(table -> table.files().stream()).toList();
        Dataset<Row> gone = new DecisionTable(selected.key(), files).dataset(engine);
        return all.join(gone.select(StoredRows.KEY), StoredRows.KEY, "left_anti");
    }
}
