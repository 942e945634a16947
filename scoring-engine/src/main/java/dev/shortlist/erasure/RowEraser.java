package dev.shortlist.erasure;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.shortlist.ShortlistException;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Block;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowReader;
import dev.shortlist.storage.RowWriter;
import dev.shortlist.storage.StoredRows;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import scala.Tuple2;

/** Copies a stored Parquet file without the rows of erased customers, if it has any. It runs on executors. */
public record RowEraser(Folder folder, ErasedKeys keys, String copies) implements Serializable {

    /** The kind of file, which decides how an erased row is removed. */
    public enum Kind {
        /** The file has a row for each rank. An erased row becomes a gap (a row with no key), so that other rows keep their positions. */
        RANKED,
        /** The file's rows are looked up by key, so an erased row is simply left out. */
        INDEXED,
        PLAIN
    }

    /**
     * A file to scan for erased customers.
     *
     * @param home the folder of its run or release
     */
    public record Target(String home, List<Field> fields, StoredRows.Part part, Kind kind) implements Serializable {
        public static Stream<Target> of(String home, StoredRows rows, Kind kind) {
            return rows.parts().stream().map(part -> new Target(home, rows.fields(), part, kind));
        }
    }

    /**
     * A copy of a file without the rows of erased customers.
     *
     * @param keys the {@link ErasedKeys#numberOf numbers} of the removed keys
     * @param selected the ranks of the removed rows whose outcome was {@code selected}; {@code ranks} has those of all
     *     removed rows, if the file has ranks, with 0 for an unknown rank
     */
    public record Copy(
            String original, String file, long removed, RoaringBitmap keys, RoaringBitmap ranks, RoaringBitmap selected)
            implements Serializable {}

    /** Returns the rewritten copy, or empty if the file holds no erased customer or has been deleted. */
    Optional<Copy> copy(Target target) {
        try {
            return keysIn(target).isEmpty() ? Optional.empty() : Optional.of(rewrite(target));
        } catch (ShortlistException e) {
            if (folder.exists(target.part.file())) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private Copy rewrite(Target target) {
        List<String> names =
                StoredRows.stored(target.fields).stream().map(Field::name).toList();
        int rank = names.indexOf("rank");
        int outcome = target.kind == Kind.RANKED ? -1 : names.indexOf("outcome");
        int score = names.indexOf("score");
        String file = target.home + "/" + copies + "/" + UUID.randomUUID() + ".parquet";
        Copy lost =
                new Copy(target.part.file(), file, 0, new RoaringBitmap(), new RoaringBitmap(), new RoaringBitmap());
        LongAdder removed = new LongAdder();
        AtomicReference<@Nullable Object> neighbour =
                new AtomicReference<>(target.kind == Kind.RANKED ? firstScoreKept(target, score) : null);
        try (RowWriter writer = new RowWriter(
                folder, file, StoredRows.stored(target.fields), target.kind == Kind.PLAIN ? 0 : target.part.rows())) {
            read(target, names.size(), (row, number) -> {
                if (number >= 0) {
                    removed.increment();
                    lost.keys.add(number);
                    if (rank >= 0) {
                        long place = requireNonNullElse((Long) row.cell(rank).value(), 0L);
                        lost.ranks.add(Math.toIntExact(place));
                        if (outcome >= 0 && "selected".equals(row.cell(outcome).value())) {
                            lost.selected.add(Math.toIntExact(place));
                        }
                    }
                }
                if (target.kind == Kind.RANKED && (number >= 0 || row.cell(0).isNull())) {
                    @Nullable Object[] gap = new Object[names.size()];
                    gap[rank] = row.cell(rank).value();
                    gap[score] = neighbour.get();
                    writer.write(gap);
                } else if (number < 0) {
                    neighbour.set(score < 0 ? null : row.cell(score).value());
                    writer.write(row);
                }
            });
        }
        return new Copy(lost.original, file, removed.sum(), lost.keys, lost.ranks, lost.selected);
    }

    /**
     * Returns the score for the blank rows (gaps) that replace erased customers at the top of a file: the first
     * remaining customer's score, or the last score if nobody remains. Other gaps take the score above them, which
     * keeps the order and hides the erased score.
     */
    private Object firstScoreKept(Target target, int score) {
        AtomicReference<@Nullable Object> first = new AtomicReference<>();
        AtomicReference<@Nullable Object> last = new AtomicReference<>();
        read(target, score + 1, (row, number) -> {
            last.set(row.cell(score).value());
            if (first.get() == null && !row.cell(0).isNull() && number < 0) {
                first.set(last.get());
            }
        });
        return requireNonNullElse(first.get(), requireNonNull(last.get()));
    }

    /** Visits each row with the {@link ErasedKeys#numberOf number} of its key, which is negative unless the key is erased. */
    private void read(Target target, int columns, ObjIntConsumer<RowReader> action) {
        Block buffer = new Block();
        try (RowReader row = new StoredRows(target.fields.subList(0, columns), List.of()).open(folder, target.part)) {
            while (row.next()) {
                action.accept(
                        row,
                        keys.contains(buffer, row.cell(0)::addTextTo)
                                ? keys.numberOf(row.cell(0).value())
                                : -1);
            }
        }
    }

    /** By the folder of each run or release that holds any of the keys, their {@link ErasedKeys#numberOf numbers}. This writes nothing. */
    public Map<String, RoaringBitmap> findKeys(Spark spark, List<Target> targets) {
        return spark.context()
                .parallelize(targets)
                .mapToPair(target -> new Tuple2<>(target.home, keysIn(target)))
                .filter(found -> !found._2().isEmpty())
                .reduceByKeyLocally((some, more) -> RoaringBitmap.or(some, more));
    }

    private RoaringBitmap keysIn(Target target) {
        RoaringBitmap found = new RoaringBitmap();
        read(target, 1, (row, number) -> {
            if (number >= 0) {
                found.add(number);
            }
        });
        return found;
    }
}
