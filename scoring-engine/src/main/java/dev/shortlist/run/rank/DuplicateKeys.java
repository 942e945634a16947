package dev.shortlist.run.rank;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Block;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Finds keys that occur more than once. Only hashes are shuffled; the few that repeat are then checked by their keys. */
public final class DuplicateKeys {
    private static final int HASHES_PER_BUCKET = 2_000_000;

    /** The most repeated hashes to check. Collisions alone would give 1,000 repeats only among hundreds of billions of keys. */
    private static final int MAX_SUSPECTS = 1000;

    private DuplicateKeys() {}

    /** Returns up to about 1,000 duplicated keys, sorted, with their counts. The result is empty if all keys are unique. */
    public static SortedMap<String, Long> find(Spark spark, Folder folder, List<String> files, long rows, Field key) {
        int buckets = (int) Math.max(
                rows / HASHES_PER_BUCKET + 1, rows > 100_000 ? spark.context().defaultParallelism() : 1);
        long[] suspects = RecordShuffle.run(spark, folder, files, buckets, new ByHash(buckets))
                .mapPartitions(DuplicateKeys::repeatedHashes)
                .collect()
                .stream()
                .mapToLong(hash -> hash)
                .sorted()
                .limit(MAX_SUSPECTS)
                .toArray();
        SortedMap<String, Long> counts = new TreeMap<>();
        if (suspects.length > 0) {
            counts.putAll(spark.context()
                    .parallelize(files, files.size())
                    .mapPartitions(some -> keysWith(suspects, folder, some, key))
                    .countByValue());
            counts.values().removeIf(count -> count < 2);
        }
        return counts;
    }

    /** How many different keys the files hold, going by their hashes. */
    public static long countKeys(Spark spark, Folder folder, List<String> files) {
        long most = files.stream().mapToLong(folder::size).sum() / StagedRecords.HEADER;
        int buckets = (int) (most / HASHES_PER_BUCKET + 1);
        return most == 0
                ? 0
                : RecordShuffle.run(spark, folder, files, buckets, new ByHash(buckets))
                        .glom()
                        .map(blocks -> {
                            long[] hashes = blocks.stream()
                                    .flatMapToLong(block -> IntStream.range(1, block.length / Long.BYTES)
                                            .mapToLong(i -> Block.longAt(block, i * Long.BYTES)))
                                    .sorted()
                                    .toArray();
                            return IntStream.range(0, hashes.length)
                                    .filter(i -> i == 0 || hashes[i] != hashes[i - 1])
                                    .count();
                        })
                        .reduce(Long::sum);
    }

    private record ByHash(int buckets) implements RecordShuffle.Router {
        @Override
        public int bucket(byte[] records, int at) {
            return (int) ((StagedRecords.hash(records, at) >>> 32) * buckets >>> 32);
        }

        @Override
        public void copy(byte[] records, int at, Block bucket) {
            bucket.addLong(StagedRecords.hash(records, at));
        }
    }

    /** Finds repeated hashes with an open-addressing set, which stores each hash once however often a key repeats. */
    private static Iterator<Long> repeatedHashes(Iterator<byte[]> blocks) {
        long[] seen = new long[Integer.highestOneBit(HASHES_PER_BUCKET) * 4];
        TreeSet<Long> repeats = new TreeSet<>();
        blocks.forEachRemaining(block -> {
            for (int at = Long.BYTES; at < block.length; at += Long.BYTES) {
                long hash = Block.longAt(block, at);
                int slot = (int) hash & (seen.length - 1);
                while (seen[slot] != 0 && seen[slot] != hash) {
                    slot = (slot + 1) & (seen.length - 1);
                }
                // A hash of zero always looks repeated, and is ruled out when the keys are compared.
                if (seen[slot] == hash && repeats.add(hash) && repeats.size() > MAX_SUSPECTS) {
                    repeats.pollLast();
                }
                seen[slot] = hash;
            }
        });
        return repeats.iterator();
    }

    private static Iterator<String> keysWith(long[] hashes, Folder folder, Iterator<String> files, Field key) {
        Multiset<String> keys = HashMultiset.create();
        try (StagedRecords.Reader reader = new StagedRecords.Reader(folder, files)) {
            boolean more = true;
            while (more) {
                more = reader.next((records, at) -> {
                    if (Arrays.binarySearch(hashes, StagedRecords.hash(records, at)) >= 0) {
                        keys.add(StagedRecords.key(records, at, key));
                    }
                });
            }
        }
        return keys.iterator();
    }
}
