package dev.shortlist.run.incremental;

import static java.util.Objects.requireNonNull;

import dev.shortlist.run.plan.Plan;
import dev.shortlist.run.store.Run;
import dev.shortlist.segment.Filter;
import dev.shortlist.source.ChangeFeed;
import dev.shortlist.source.KeyColumn;
import dev.shortlist.source.Piece;
import dev.shortlist.source.ReadError;
import dev.shortlist.source.SourceSnapshot;
import dev.shortlist.source.Table;
import dev.shortlist.source.Watermark;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.StoredRows;
import java.time.LocalDate;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A database's changes since a run, fetched once into the workspace, so that what is scored and what is dropped agree
 * however the table moves on.
 *
 * @param table the changed rows, whether or not they pass the filter
 * @param stale the keys whose old results no longer hold
 */
record ChangedRows(Table table, Dataset<Row> stale, long fetched) {
    /** Empty if the source turns out to have changed without saying so. */
    static Optional<ChangedRows> fetch(Plan plan, Run base, LocalDate today, Folder workspace, String directory) {
        Table source = plan.table();
        ChangeFeed feed = requireNonNull(source.changes());
        Watermark mark = requireNonNull(base.published().lineage().watermark());
        Folder scratch = workspace.resolve(directory);
        Column key = KeyColumn.of(source, source.requireKey()).as(StoredRows.KEY);

        Optional<Dataset<Row>> named = feed.keysSince(mark);
        Dataset<Row> keys = stored(
                        named.map(table -> table.select(key))
                                .orElseGet(() -> source.rows()
                                        .where(Filter.bind(plan.spec().segment().where(), source, today)
                                                .candidates())
                                        // A reader that is not asked for its read errors fails on a key that it cannot
                                        // read.
                                        .select(key, source.readError()))
                                .coalesce(source.pieces().concurrency()),
                        scratch,
                        "keys")
                .select(StoredRows.KEY);
        Dataset<Row> rows = stored(
                feed.rowsSince(mark)
                        .select(Stream.concat(plan.columns().stream(), Stream.of(ReadError.COLUMN))
                                .map(Spark::column)
                                .toArray(Column[]::new)),
                scratch,
                "rows");
        Dataset<Row> before =
                UnchangedRows.rowsOf(base, rows.sparkSession(), workspace).select(StoredRows.KEY);
        if (named.isEmpty()
                && !keys.where(Spark.column(StoredRows.KEY).isNotNull())
                        .join(before.union(rows.select(key)), StoredRows.KEY, "left_anti")
                        .isEmpty()) {
            return Optional.empty();
        }
        Dataset<Row> gone = named.isPresent() ? keys : before.join(keys, StoredRows.KEY, "left_anti");
        return Optional.of(new ChangedRows(
                new Table(
                        source.title(),
                        rows,
                        source.columns(),
                        source.cells(),
                        source.key(),
                        source.format(),
                        Piece::of,
                        SourceSnapshot.OF_STORED_ROWS),
                stored(gone.union(rows.select(key)).distinct(), scratch, "stale"),
                rows.count() + keys.count()));
    }

    /** As a file, whose size also tells Spark whether a join can broadcast it. */
    private static Dataset<Row> stored(Dataset<Row> rows, Folder scratch, String name) {
        rows.write().parquet(scratch.url(name));
        return rows.sparkSession()
                .read()
                .option("__globPaths__", "false")
                .schema(rows.schema())
                .parquet(scratch.url(name));
    }
}
