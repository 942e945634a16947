package dev.shortlist.run.incremental;

import static java.util.Objects.requireNonNull;

import dev.shortlist.run.plan.Pass;
import dev.shortlist.run.store.Run;
import dev.shortlist.segment.Filter;
import dev.shortlist.source.ChangeFeed;
import dev.shortlist.source.KeyColumn;
import dev.shortlist.source.Piece;
import dev.shortlist.source.ReadError;
import dev.shortlist.source.SourceSnapshot;
import dev.shortlist.source.Table;
import dev.shortlist.source.TimeColumns;
import dev.shortlist.source.Watermark;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.StoredRows;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/**
 * A database's changes since a watermark. The changes are fetched once into the workspace, so that the rescored rows
 * and the dropped rows stay consistent even if the table keeps changing.
 *
 * @param table the changed rows, whether or not they pass the filter
 * @param keys the keys that may have been deleted, if {@code listsGone}; otherwise every key now in the segment
 * @param scratch the folder that holds the fetched rows and keys
 */
record ChangedRows(Table table, Dataset<Row> keys, boolean listsGone, Folder scratch) {
    /** Fetches the changes. Returns empty if keys were added or removed meanwhile, since the rows and the keys would then be inconsistent. */
    static Optional<ChangedRows> fetch(Pass pass, Watermark watermark, Folder scratch) {
        Table source = pass.table();
        ChangeFeed feed = requireNonNull(source.changes());
        Optional<Dataset<Row>> gone = feed.keysSince(watermark);
        // A reader that is not asked for its read errors fails on a key that it cannot read.
        Supplier<Dataset<Row>> keys = () -> gone.map(rows -> rows.select(keyOf(source)))
                .orElseGet(() -> source.rows()
                        .where(Filter.bind(pass.where(), source, pass.today()).candidates())
                        .select(keyOf(source), source.readError()));
        Dataset<Row> storedKeys = stored(keys.get().coalesce(source.pieces().concurrency()), scratch, "keys")
                .select(StoredRows.KEY);
        Stream<String> needed = pass.columns().stream().flatMap(name -> Stream.of(name, TimeColumns.textOf(name)));
        Column[] columns = Stream.concat(needed, Stream.of(ReadError.COLUMN))
                .filter(source::has)
                .map(Spark::column)
                .toArray(Column[]::new);
        Dataset<Row> rows = stored(feed.rowsSince(watermark).select(columns), scratch, "rows");
        if (!feed.readsOneState()
                && !fingerprint(storedKeys).equals(fingerprint(stored(keys.get(), scratch, "keys again")))) {
            return Optional.empty();
        }
        return Optional.of(new ChangedRows(
                new Table(
                        source.title(),
                        rows,
                        source.columns(),
                        source.cells(),
                        source.key(),
                        source.format(),
                        source.styles(),
                        Piece::of,
                        SourceSnapshot.OF_STORED_ROWS,
                        null),
                storedKeys,
                gone.isPresent(),
                scratch));
    }

    private static Row fingerprint(Dataset<Row> keys) {
        Column key = functions.col(StoredRows.KEY);
        return keys.agg(functions.count(key), functions.bit_xor(functions.xxhash64(key)))
                .first();
    }

    /** Returns how many records were read from the source: the changed rows, plus the keys read to detect deletions. */
    long fetched() {
        return table.rows().count() + keys.count();
    }

    /** Whether the segment has keys that a run did not have, and that no change reports. */
    boolean missesNewKeys(Run base, Folder workspace) {
        return !listsGone
                && !keys.where(Spark.column(StoredRows.KEY).isNotNull())
                        .join(keysOf(base, workspace).union(changedKeys()), StoredRows.KEY, "left_anti")
                        .isEmpty();
    }

    /** Returns the keys that have changed or left the segment since {@code base}, the earlier run that this one builds on. The result may contain duplicates. */
    Dataset<Row> staleIn(Run base, Folder workspace) {
        Dataset<Row> gone = listsGone
                ? keys
                : stored(keysOf(base, workspace).join(keys, StoredRows.KEY, "left_anti"), scratch, "gone-" + base.id());
        return gone.union(changedKeys());
    }

    private Dataset<Row> changedKeys() {
        return table.rows().select(keyOf(table));
    }

    private Dataset<Row> keysOf(Run base, Folder workspace) {
        return UnchangedRows.keysOf(base, keys.sparkSession(), workspace);
    }

    private static Column keyOf(Table table) {
        return KeyColumn.of(table, table.requireKey()).as(StoredRows.KEY);
    }

    /** Writes the rows as Parquet and reads them back. The file size also tells Spark whether a join can broadcast the rows. */
    private static Dataset<Row> stored(Dataset<Row> rows, Folder scratch, String name) {
        rows.write().parquet(scratch.url(name));
        return rows.sparkSession()
                .read()
                .option("__globPaths__", "false")
                .schema(rows.schema())
                .parquet(scratch.url(name));
    }
}
