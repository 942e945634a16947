package dev.shortlist.campaign.candidates;

import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaRDDLike;
import scala.Tuple2;

/** Works on facts about {@link Candidates}, which are one element for each partition, such as an array of scores. */
public final class Partitions {
    /** Works on two facts about the same partition. */
    public interface Pair<A, B, R> extends Serializable {
        Iterator<R> apply(int partition, A first, B second);
    }

    /** Makes one fact about a partition from its rows. */
    public interface Reader<A, R> extends Serializable {
        R read(int partition, Iterator<A> rows);
    }

    private Partitions() {}

    public static <A, B, R> JavaRDD<R> flatMap(JavaRDDLike<A, ?> first, JavaRDDLike<B, ?> second, Pair<A, B, R> work) {
        return first.zip(second)
                .mapPartitionsWithIndex(
                        (partition, only) -> {
                            Tuple2<A, B> both = only.next();
                            return work.apply(partition, both._1(), both._2());
                        },
                        true);
    }

    public static <A, R> JavaRDD<R> read(JavaRDDLike<A, ?> rows, Reader<A, R> reader) {
        return rows.mapPartitionsWithIndex(
                (partition, all) -> List.of(reader.read(partition, all)).iterator(), true);
    }

    /** Sends each value to the partition that its key names, from 0 to {@code partitions - 1}. */
    public static <V> JavaRDD<V> shuffle(JavaPairRDD<Integer, V> sent, int partitions) {
        return sent.partitionBy(new HashPartitioner(partitions)).values();
    }
}
