package dev.shortlist.campaign.candidates;

import dev.shortlist.storage.Block;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import scala.Tuple2;

/** Packs records of three longs into one block for each shuffle bucket. A record's first long chooses its bucket. Each block starts with a tag. */
final class Outbox {
    static final int RECORD = 3 * Long.BYTES;

    /** Sees one record. */
    interface Visitor {
        void visit(long first, long second, long value);
    }

    private final Block[] blocks;

    Outbox(int buckets, long tag) {
        blocks = Stream.generate(Block::new)
                .limit(buckets)
                .peek(block -> block.addLong(tag))
                .toArray(Block[]::new);
    }

    void add(long first, long second, long value) {
        Block block = blocks[(int) ((first >>> 32) * blocks.length >>> 32)];
        block.addLong(first);
        block.addLong(second);
        block.addLong(value);
    }

    Iterator<Tuple2<Integer, byte[]>> sent() {
        return IntStream.range(0, blocks.length)
                .filter(bucket -> blocks[bucket].size() > Long.BYTES)
                .mapToObj(bucket -> new Tuple2<>(bucket, blocks[bucket].toArray()))
                .iterator();
    }

    /** Visits every record in the blocks that start with this tag. */
    static void forEach(List<byte[]> blocks, long tag, Visitor visitor) {
        for (byte[] block : blocks) {
            for (int at = Block.longAt(block, 0) == tag ? Long.BYTES : block.length; at < block.length; at += RECORD) {
                visitor.visit(
                        Block.longAt(block, at),
                        Block.longAt(block, at + Long.BYTES),
                        Block.longAt(block, at + 2 * Long.BYTES));
            }
        }
    }
}
