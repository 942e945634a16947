package dev.shortlist.run.score;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Iterators;
import com.google.common.collect.Maps;
import dev.shortlist.drift.Histogram;
import dev.shortlist.drift.InputProfiler;
import dev.shortlist.run.rank.RankSample;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Folder;
import java.io.Serializable;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import scala.Tuple2;

/**
 * Statistics and samples from the rows of one or more pieces (partitions) of the source. The size is bounded but can
 * reach a megabyte for one piece, so the executors merge the pieces' observations and the driver receives only the
 * total.
 *
 * @param unknown for each input, an example of a category that the model does not know
 * @param known the inputs that held at least one category that the model knows
 */
public record Observations(
        @JsonProperty("ranks") RankSample ranks,
        @JsonProperty("unknown") Map<String, String> unknown,
        @JsonProperty("known") List<String> known,
        @JsonProperty("inputs") Map<String, Histogram> inputs,
        @JsonProperty("sample") List<InputSample.Customer> sample)
        implements Serializable {
    private static final int RANK_SAMPLE_SIZE = 1 << 17;

    /** For up to 16 source partitions, reading their result files on the driver is quicker than starting a Spark job. */
    private static final int FEW_NOTES = 16;

    /** Returns the observations for rows that an incremental run carried over without reading them again. */
    public static Observations ofEarlierRows(List<String> known, List<InputSample.Customer> sample) {
        return new Observations(new RankSample(0, new long[0]), Map.of(), known, Map.of(), sample);
    }

    /** @param inputCount the number of the model's inputs */
    public static Observations sum(Iterator<Observations> parts, int inputCount) {
        RankSample.Builder ranks = new RankSample.Builder(RANK_SAMPLE_SIZE);
        Map<String, String> unknown = new LinkedHashMap<>();
        Set<String> known = new LinkedHashSet<>();
        Map<String, Histogram.Builder> inputs = new LinkedHashMap<>();
        InputSample sample = new InputSample(inputCount);
        parts.forEachRemaining(part -> {
            ranks.add(part.ranks);
            part.unknown.forEach(unknown::putIfAbsent);
            known.addAll(part.known);
            part.inputs.forEach((input, histogram) -> inputs.computeIfAbsent(
                            input, unused -> new Histogram.Builder(InputProfiler.BUCKETS))
                    .add(histogram));
            part.sample.forEach(sample::add);
        });
        return new Observations(
                ranks.build(),
                unknown,
                List.copyOf(known),
                new LinkedHashMap<>(Maps.transformValues(inputs, Histogram.Builder::build)),
                sample.customers());
    }

    /** Merges the statistics in the given result files ({@link PieceNote notes}), one for each source partition, in the order given. */
    static Observations ofNotes(Spark spark, Folder folder, List<String> notes, int inputCount) {
        if (notes.size() <= FEW_NOTES) {
            return read(folder, notes.iterator(), inputCount);
        }
        return spark.context()
                .parallelize(
                        notes,
                        Math.min(notes.size() / FEW_NOTES, spark.context().defaultParallelism()))
                .mapPartitionsToPair(
                        some -> List.of(new Tuple2<>(TaskContext.getPartitionId(), read(folder, some, inputCount)))
                                .iterator())
                .repartitionAndSortWithinPartitions(new HashPartitioner(1))
                .values()
                .mapPartitions(sums -> List.of(sum(sums, inputCount)).iterator())
                .collect()
                .get(0);
    }

    private static Observations read(Folder folder, Iterator<String> notes, int inputCount) {
        return sum(
                Iterators.transform(
                        notes, note -> folder.readJson(note, PieceNote.class).observed()),
                inputCount);
    }
}
