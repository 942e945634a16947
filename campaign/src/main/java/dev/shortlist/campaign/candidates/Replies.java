package dev.shortlist.campaign.candidates;

import dev.shortlist.campaign.join.Bucket;
import dev.shortlist.campaign.join.KeyJoin;
import dev.shortlist.storage.Block;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function2;
import scala.Tuple2;

/** The results of a shuffle, packed to be sent back to the customers' partitions. Each reply is a row's position followed by a payload. */
public final class Replies {
    /** Works on one bucket of a join: it replies to customers, and returns a summary for the driver. */
    public interface Answerer<S> extends Serializable {
        S answer(Bucket bucket, Replies replies);
    }

    /** @param replies the blocks of replies, in the partitions of their customers */
    public record Answered<S>(S summary, JavaRDD<byte[]> replies) {}

    private final Candidates.Layout layout;
    private final Block[] byPartition;

    public Replies(Candidates.Layout layout) {
        this.layout = layout;
        byPartition = Stream.generate(Block::new).limit(layout.partitions()).toArray(Block[]::new);
    }

    /** Works on every bucket of a join now, once, for both its replies and its summary. */
    public static <S> Answered<S> answer(
            Candidates candidates, JavaRDD<Bucket> buckets, Function2<S, S, S> merge, Answerer<S> answerer) {
        Candidates.Layout layout = candidates.layout();
        JavaRDD<Tuple2<S, byte[][]>> answers = candidates.keep(buckets.map(bucket -> {
            Replies replies = new Replies(layout);
            return new Tuple2<>(answerer.answer(bucket, replies), replies.blocks());
        }));
        return new Answered<>(answers.map(Tuple2::_1).reduce(merge), delivered(layout, answers.map(Tuple2::_2)));
    }

    /** Starts a reply about the customer at this rank. The caller appends the payload to the returned block. */
    public Block about(long rank) {
        int found = Arrays.binarySearch(layout.starts(), rank - 1);
        int partition = found >= 0 ? found : ~found - 1;
        byPartition[partition].addInt((int) (rank - layout.firstRank(partition)));
        return byPartition[partition];
    }

    /** Returns a block of replies for each partition. */
    public byte[][] blocks() {
        return Arrays.stream(byPartition).map(Block::toArray).toArray(byte[][]::new);
    }

    /** Shuffles {@link #blocks} of replies to the partitions of their customers. */
    public static JavaRDD<byte[]> delivered(Candidates.Layout layout, JavaRDD<byte[][]> sent) {
        return Partitions.shuffle(
                KeyJoin.asFewerTasks(sent)
                        .flatMapToPair(blocks -> IntStream.range(0, blocks.length)
                                .filter(partition -> blocks[partition].length > 0)
                                .mapToObj(partition -> new Tuple2<>(partition, blocks[partition]))
                                .iterator()),
                layout.partitions());
    }

    /** Reads delivered replies of one byte, and returns each customer's byte. A customer with no reply gets 0. */
    public static JavaRDD<byte[]> asBytes(Candidates.Layout layout, JavaRDD<byte[]> delivered) {
        return Partitions.read(delivered, (partition, blocks) -> {
            byte[] answers = new byte[layout.size(partition)];
            forEach(blocks, (payload, row) -> answers[row] = payload.get());
            return answers;
        });
    }

    /** Visits each reply with its customer's row. The action must read the whole payload. */
    public static void forEach(Iterator<byte[]> blocks, ObjIntConsumer<ByteBuffer> action) {
        blocks.forEachRemaining(block -> {
            for (ByteBuffer replies = Block.reader(block, 0, block.length); replies.hasRemaining(); ) {
                action.accept(replies, replies.getInt());
            }
        });
    }
}
