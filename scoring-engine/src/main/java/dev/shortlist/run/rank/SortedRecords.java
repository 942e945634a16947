package dev.shortlist.run.rank;

import dev.shortlist.storage.Block;
import dev.shortlist.storage.Field;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/**
 * The records of one range of the ranking, best first. They are dealt into groups that fit the processor's cache, and
 * each group is sorted when its turn comes.
 */
final class SortedRecords {
    private static final int GROUP_BYTES = 1 << 19;
    private static final int SAMPLED_PER_GROUP = 64;

    private final Field key;
    private final Deque<Block> groups;
    private long count;
    private byte[] records = {};
    private int[] positions = {};
    private int next;

    /** @param blocks the packed records of one range of the ranking, as {@link RecordShuffle} delivers them */
    SortedRecords(List<byte[]> blocks, Field key) {
        this.key = key;
        long bytes = blocks.stream().mapToLong(block -> block.length).sum();
        int wanted = (int) (bytes / GROUP_BYTES + 1);
        RankSample.Builder sample = new RankSample.Builder(SAMPLED_PER_GROUP * wanted);
        blocks.forEach(block -> RecordShuffle.forEach(block, (unused, at) -> {
            sample.add(StagedRecords.order(block, at), StagedRecords.hash(block, at));
            count++;
        }));
        Bounds bounds = Bounds.at(sample.build().cuts(wanted));
        Block[] dealt = Stream.generate(() -> new Block((int) (bytes / wanted * 5 / 4)))
                .limit(bounds.ranges())
                .toArray(Block[]::new);
        blocks.forEach(block ->
                RecordShuffle.forEach(block, (unused, at) -> bounds.copy(block, at, dealt[bounds.bucket(block, at)])));
        groups = new ArrayDeque<>(List.of(dealt));
    }

    long count() {
        return count;
    }

    boolean hasNext() {
        while (next == positions.length && !groups.isEmpty()) {
            Block group = groups.remove();
            records = group.bytes();
            positions = RecordSort.positionsInOrder(group, key);
            next = 0;
        }
        return next < positions.length;
    }

    /** Whether there is a next record, and it ranks before the record at offset {@code at} of {@code other}. */
    boolean isNextBefore(byte[] other, int at) {
        return hasNext() && StagedRecords.compare(records, positions[next], other, at, key) < 0;
    }

    /** Visits the next record. Call this only after {@code hasNext} or {@code isNextBefore} has returned true. */
    void visitNext(StagedRecords.Visitor visitor) {
        visitor.visit(records, positions[next++]);
    }
}
