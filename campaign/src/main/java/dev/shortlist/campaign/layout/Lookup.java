package dev.shortlist.campaign.layout;

import static dev.shortlist.Texts.formatted;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.shortlist.Message;
import dev.shortlist.Problems;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.Partitions;
import dev.shortlist.campaign.candidates.Replies;
import dev.shortlist.campaign.definition.Entities;
import dev.shortlist.campaign.definition.Layout;
import dev.shortlist.campaign.history.Recipients;
import dev.shortlist.campaign.join.Bucket;
import dev.shortlist.campaign.join.KeyJoin;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.campaign.join.TextTally;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.key.Keys;
import dev.shortlist.source.KeyColumn;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Cells;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Block;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import scala.Tuple2;

/**
 * The recipients' rows in a source that supplies columns of the export file, such as addresses, from one snapshot of the source.
 *
 * @param fields the columns, as the layout names them
 * @param rows for each partition of the run, the packed cells of each recipient who has a row, and null for everyone else
 * @param wanted how many recipients were looked up
 * @param found how many recipients have a row, and {@code blank} how many of those rows have no value in any of the columns
 * @param size how many rows of the whole source have a key
 */
public record Lookup(
        String source, List<Field> fields, JavaRDD<byte[][]> rows, long wanted, long found, long blank, long size) {
    private static final int RECIPIENTS = 0;
    private static final int ROWS = 1;

    /** @param ambiguous the keys that have rows that differ */
    private record Summary(long wanted, long found, long blank, TextTally ambiguous) implements Serializable {
        Summary plus(Summary other) {
            return new Summary(
                    wanted + other.wanted, found + other.found, blank + other.blank, ambiguous.add(other.ambiguous));
        }
    }

    /** The result can be used until the candidates are closed. */
    public static Lookup read(
            ScoringEngine engine, String source, List<String> columns, Candidates candidates, Recipients recipients) {
        Folder folder = engine.folder();
        Candidates.Layout layout = candidates.layout();
        KeyedRecords wanted = KeyedRecords.of(
                candidates.partitions(),
                recipients.selected().count(),
                (partition, out) -> recipients.forRanks(
                        folder,
                        layout.firstRank(partition),
                        layout.lastRank(partition),
                        recipient -> out.add(recipient.key().toString())
                                .addInt(Math.toIntExact(requireNonNull(recipient.rank())))));
        candidates.keep(wanted.chunks());
        List<Field> fields = new ArrayList<>();
        KeyedRecords sourceRows = using(
                engine,
                source,
                table -> table.read(() -> {
                    List<Column> cells = new ArrayList<>(List.of(KeyColumn.of(table, table.requireKey())));
                    for (String column : resolve(engine, source, table, columns, candidates.entity())) {
                        Field field = Field.of(columns.get(fields.size()), table.type(column));
                        fields.add(field);
                        cells.add(Spark.column(column).cast(field.sparkType()));
                    }
                    cells.add(table.readError());
                    return KeyedRecords.read(
                            table.rows().select(cells.toArray(Column[]::new)),
                            (row, payload) -> pack(fields, row, payload),
                            KeyJoin.onlyKeysOf(List.of(wanted)),
                            candidates::keep);
                }));
        Replies.Answered<Summary> joined = Replies.answer(
                candidates,
                KeyJoin.of(List.of(wanted, sourceRows)),
                Summary::plus,
                (bucket, replies) -> answer(fields, bucket, replies));
        Summary summary = joined.summary();
        if (summary.ambiguous.count() > 0) {
            throw ShortlistException.conflict(Message.of(formatted(
                            "Source %s has rows that differ for %,d of the list's customers, such as ",
                            source, summary.ambiguous.count()))
                    .thenValue(summary.ambiguous.examples().get(0))
                    .then(", so the layout cannot tell which to send. Give the source one row for each key."));
        }
        JavaRDD<byte[][]> rows = Partitions.read(joined.replies(), (partition, blocks) -> {
            byte[][] cells = new byte[layout.size(partition)][];
            Replies.forEach(blocks, (reply, row) -> {
                cells[row] = new byte[reply.getInt()];
                reply.get(cells[row]);
            });
            return cells;
        });
        return new Lookup(source, fields, rows, summary.wanted, summary.found, summary.blank, sourceRows.count());
    }

    /** Returns the rank and the key of each recipient who has no row in the source, in rank order. */
    public JavaRDD<Tuple2<Long, Object>> missingAmong(Folder folder, Candidates.Layout layout, Recipients recipients) {
        return Partitions.read(rows, (partition, only) -> {
                    byte[][] cells = only.next();
                    List<Tuple2<Long, Object>> missing = new ArrayList<>();
                    recipients.forRanks(folder, layout.firstRank(partition), layout.lastRank(partition), recipient -> {
                        if (cells[(int) (requireNonNull(recipient.rank()) - layout.firstRank(partition))] == null) {
                            missing.add(new Tuple2<>(recipient.rank(), recipient.key()));
                        }
                    });
                    return missing;
                })
                .flatMap(List::iterator);
    }

    /** Packs a row's cells. A row that cannot be read whole gets none, since its values may have shifted into the wrong columns. */
    private static void pack(List<Field> fields, Cells row, Block payload) {
        for (int i = 0; i < fields.size() && row.isNull(1 + fields.size()); i++) {
            payload.addCell(fields.get(i), row, 1 + i);
        }
    }

    private static boolean isBlank(List<Field> fields, ByteBuffer cells) {
        return Iterables.all(
                fields,
                field -> Keys.text(Objects.toString(Block.readCell(field, cells), ""))
                        .isEmpty());
    }

    private static Summary answer(List<Field> fields, Bucket bucket, Replies replies) {
        long wanted = 0;
        long found = 0;
        long blank = 0;
        TextTally ambiguous = new TextTally();
        for (int key = 0; key < bucket.keys(); key++) {
            wanted += Iterables.size(bucket.records(RECIPIENTS, key));
            Iterable<ByteBuffer> rows = Iterables.filter(bucket.records(ROWS, key), ByteBuffer::hasRemaining);
            ByteBuffer row = bucket.has(RECIPIENTS, key) ? Iterables.getFirst(rows, null) : null;
            if (row != null && !Iterables.all(rows, row::equals)) {
                ambiguous.add(bucket.text(key));
            } else if (row != null) {
                for (ByteBuffer recipient : bucket.records(RECIPIENTS, key)) {
                    Block reply = replies.about(recipient.getInt());
                    reply.addInt(row.remaining());
                    reply.add(row);
                    found++;
                }
                blank += isBlank(fields, row) ? 1 : 0;
            }
        }
        return new Summary(wanted, found, blank, ambiguous);
    }

    /** Opens a source that an export file takes data from, and runs {@code work} on it. Any error is prefixed with "The layout cannot use source" and the source's name. */
    static <T> T using(ScoringEngine engine, String source, Function<Table, T> work) {
        try (Table table = engine.sources().openWhole(engine.sources().resolve(source))) {
            return work.apply(table);
        } catch (Exception e) {
            throw Spark.explain(e).prefixed("The layout cannot use source " + source + ". ");
        }
    }

    /** Returns the table's own names for the columns. Throws if a column is unknown, or if the table's entity differs from the list's. */
    static List<String> resolve(ScoringEngine engine, String source, Table table, List<String> columns, String entity) {
        Entities.requireSame(
                "It",
                table.entity(engine.sources().definitions().get(source)),
                entity,
                "Name a source with a row for each " + entity + ".");
        Problems problems = new Problems();
        List<String> found = columns.stream()
                .map(column -> problems.attempt(() -> table.column(column)))
                .toList();
        problems.throwIfAny();
        return found;
    }

    /**
     * Throws for the faults in a layout that can be seen without reading any row, such as an unknown column.
     *
     * @param own the columns of the list
     */
    public static void requireUsable(ScoringEngine engine, Layout layout, List<String> own, String entity) {
        Problems problems = new Problems();
        layout.checkOwnColumns(own, problems);
        layout.lookups()
                .forEach((source, columns) -> problems.attempt(
                        () -> using(engine, source, table -> resolve(engine, source, table, columns, entity))));
        Optional.ofNullable(layout.seeds())
                .ifPresent(seeds -> problems.attempt(() -> using(engine, seeds, Table::columns)));
        problems.throwIfAny();
    }
}
