package dev.shortlist.campaign.candidates;

import dev.shortlist.storage.Block;
import java.util.Arrays;
import java.util.Iterator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/** The results of a shuffle, packed to be sent back to the customers' partitions. Each reply is a row's position followed by a payload. */
public final class Replies {
    private final Candidates.Layout layout;
    private final Block[] byPart;

    public Replies(Candidates.Layout layout) {
        this.layout = layout;
        byPart = Stream.generate(Block::new).limit(layout.parts().length).toArray(Block[]::new);
    }

    /** Starts a reply about the customer at this rank. The caller appends the payload to the returned block. */
    public Block about(long rank) {
        int found = Arrays.binarySearch(layout.starts(), rank - 1);
        int part = found >= 0 ? found : ~found - 1;
        byPart[part].addInt((int) (rank - 1 - layout.starts()[part]));
        return byPart[part];
    }

    public Iterator<Tuple2<Integer, byte[]>> sent() {
        return IntStream.range(0, byPart.length)
                .filter(partition -> byPart[layout.parts()[partition]].size() > 0)
                .mapToObj(partition -> new Tuple2<>(partition, byPart[layout.parts()[partition]].toArray()))
                .iterator();
    }

    /** Shuffles the blocks of replies to the partitions of their customers. */
    static JavaRDD<byte[]> delivered(Candidates.Layout layout, JavaPairRDD<Integer, byte[]> sent) {
        return Partitions.shuffle(sent, layout.parts().length);
    }

    /** Delivers one-byte replies, and returns each customer's byte. A customer with no reply gets 0. */
    public static JavaRDD<byte[]> asBytes(Candidates.Layout layout, JavaPairRDD<Integer, byte[]> sent) {
        return Partitions.read(delivered(layout, sent), (partition, blocks) -> {
            byte[] answers = new byte[layout.size(partition)];
            blocks.forEachRemaining(block -> {
                for (int at = 0; at < block.length; at += Integer.BYTES + 1) {
                    answers[Block.intAt(block, at)] = block[at + Integer.BYTES];
                }
            });
            return answers;
        });
    }
}
