package dev.shortlist.erasure;

import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.StoredRows;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/** The rewritten files that one erasure has made so far. Published files never change, so each file is scanned only once. */
public final class Copies {
    /** The prefix of each folder that holds files rewritten without erased customers. */
    public static final String PREFIX = "erased-";

    private final Spark spark;
    private final RowEraser eraser;
    private final Set<String> seen = new HashSet<>();
    private final Map<String, RowEraser.Copy> byOriginal = new HashMap<>();

    public Copies(Spark spark, Folder folder, ErasedKeys keys) {
        this.spark = spark;
        eraser = new RowEraser(folder, keys, PREFIX + UUID.randomUUID());
    }

    public ErasedKeys keys() {
        return eraser.keys();
    }

    /** Scans the files that have not been scanned yet, and copies each file that holds erased customers without their rows. */
    public void make(List<RowEraser.Target> targets) {
        List<RowEraser.Target> fresh = targets.stream()
                .filter(target -> !seen.contains(target.part().file()))
                .toList();
        if (!fresh.isEmpty()) {
            RowEraser each = eraser;
            spark.context()
                    .parallelize(
                            fresh, Math.min(fresh.size(), 8 * spark.context().defaultParallelism()))
                    .flatMap(target -> each.copy(target).stream().iterator())
                    .collect()
                    .forEach(copy -> byOriginal.put(copy.original(), copy));
            fresh.forEach(target -> seen.add(target.part().file()));
        }
    }

    public boolean haveSeen(List<RowEraser.Target> targets) {
        return targets.stream().allMatch(target -> seen.contains(target.part().file()));
    }

    public boolean containsAnyOf(List<RowEraser.Target> targets) {
        return targets.stream()
                .anyMatch(target -> byOriginal.containsKey(target.part().file()));
    }

    public Optional<RowEraser.Copy> of(String file) {
        return Optional.ofNullable(byOriginal.get(file));
    }

    public Stream<RowEraser.Copy> of(StoredRows rows) {
        return rows.parts().stream().flatMap(part -> of(part.file()).stream());
    }

    /** How many rows of these files are erased. */
    public long removedFrom(StoredRows rows) {
        return of(rows).mapToLong(RowEraser.Copy::removed).sum();
    }

    /** Returns how many rows were erased from these files with ranks from {@code first} to {@code last}, inclusive. */
    public long removedFrom(StoredRows rows, long first, long last) {
        return of(rows).mapToLong(copy -> copy.ranks().rangeCardinality(first, last + 1))
                .sum();
    }

    /** Returns the stored rows with each rewritten file replaced by its copy. */
    public StoredRows of(StoredRows rows, RowEraser.Kind kind) {
        return new StoredRows(
                rows.fields(),
                rows.parts().stream()
                        .map(part -> of(part.file())
                                .map(copy -> kind == RowEraser.Kind.RANKED
                                        ? new StoredRows.Part(copy.file(), part.rows(), part.gaps() + copy.removed())
                                        : new StoredRows.Part(copy.file(), part.rows() - copy.removed()))
                                .orElse(part))
                        .toList());
    }

    public static RoaringBitmap union(Stream<RowEraser.Copy> copies, Function<RowEraser.Copy, RoaringBitmap> numbers) {
        return RoaringBitmap.or(copies.map(numbers).iterator());
    }

    /** Returns how many of the erased keys were found in at least one file. */
    public long keysFound() {
        return union(byOriginal.values().stream(), RowEraser.Copy::keys).getLongCardinality();
    }
}
