package dev.shortlist.campaign.release;

import com.google.common.collect.Iterators;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.StateCode;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.eligibility.ConsentRetest;
import dev.shortlist.campaign.history.Decision;
import dev.shortlist.campaign.history.DecisionFileWriter;
import dev.shortlist.campaign.history.DecisionTable;
import dev.shortlist.campaign.history.Waterfall;
import dev.shortlist.spark.Cells;
import dev.shortlist.storage.Folder;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;

/** Writes decisions out from the executors, each with its customer's key. */
record DecisionTableWriter(Folder folder, String directory, DecisionFileWriter.Subject subject)
        implements Serializable {
    private static final int CODES = 1 << Byte.SIZE;

    /** The two parts of a decision table. */
    record Written(DecisionTable selected, DecisionTable others) implements Serializable {}

    private record Partition(long firstRank, byte[] codes, double[] cutoffs) {}

    Written writeSelection(Selection selection, List<String> cells) {
        byte[][] labels = new byte[CODES][];
        List<Waterfall.Step> steps = selection.waterfall().steps();
        int cut = steps.size() - 1;
        for (int step = 0; step < cut; step++) {
            String rule = steps.get(step).step();
            labels[StateCode.removed(step, Verdict.REMOVE)] = subject.label(Decision.Outcome.REMOVED, rule, null);
            labels[StateCode.removed(step, Verdict.UNKNOWN)] = subject.label(Decision.Outcome.NOT_JUDGED, rule, null);
        }
        byte belowCut = StateCode.removed(cut, Verdict.REMOVE);
        labels[belowCut] = subject.label(Decision.Outcome.BELOW_CUT, null, null);
        labels[StateCode.CONTROL] = subject.label(Decision.Outcome.CONTROL, null, Campaign.CONTROL);
        for (int cell = 0; cell < cells.size(); cell++) {
            labels[Byte.toUnsignedInt(StateCode.cell(cell))] =
                    subject.label(Decision.Outcome.SELECTED, null, cells.get(cell));
        }
        JavaRDD<double[]> cutoffs = selection
                .state()
                .codes()
                .zip(selection.groupCutoffs())
                .map(part -> {
                    double[] own = new double[part._2().length];
                    Arrays.setAll(own, row -> part._1()[row] == belowCut ? part._2()[row] : Double.NaN);
                    return own;
                });
        return writeAll(selection.state().candidates(), selection.state().codes(), cutoffs, labels);
    }

    DecisionTable writeWithheld(ConsentRetest retest, Candidates candidates) {
        byte[][] labels = new byte[CODES][];
        for (int rule = 0; rule < retest.rules().size(); rule++) {
            labels[rule + 1] =
                    subject.label(Decision.Outcome.WITHHELD, retest.rules().get(rule), null);
        }
        return writeAll(candidates, retest.reasons(), candidates.partitions().map(unused -> new double[0]), labels)
                .others;
    }

    /** @param labels by a customer's code; those whose code has none are left out */
    private Written writeAll(Candidates candidates, JavaRDD<byte[]> codes, JavaRDD<double[]> cutoffs, byte[][] labels) {
        Candidates.Layout layout = candidates.layout();
        List<Written> parts = codes.zip(cutoffs)
                .mapPartitionsWithIndex(
                        (partition, only) -> Iterators.transform(
                                only, part -> new Partition(layout.firstRank(partition), part._1(), part._2())),
                        true)
                .zipPartitions(
                        candidates.keys(),
                        (only, keys) -> List.of(writePartition(only.next(), keys, labels))
                                .iterator())
                .collect();
        return new Written(joined(parts, Written::selected), joined(parts, Written::others));
    }

    private Written writePartition(Partition partition, Iterator<Cells> keys, byte[][] labels) {
        byte[] codes = partition.codes;
        double[] cutoffs = partition.cutoffs;
        long selectedCount = IntStream.range(0, codes.length)
                .filter(row -> StateCode.isSelected(codes[row]))
                .count();
        try (DecisionFileWriter selected = new DecisionFileWriter(folder, directory, subject.key(), selectedCount);
                DecisionFileWriter others = new DecisionFileWriter(folder, directory, subject.key(), 0)) {
            for (int row = 0; row < codes.length; row++) {
                Cells key = keys.next();
                byte[] label = labels[Byte.toUnsignedInt(codes[row])];
                if (label != null) {
                    DecisionFileWriter writer = StateCode.isSelected(codes[row]) ? selected : others;
                    writer.start().addCell(subject.key(), key, 0);
                    writer.finish(partition.firstRank + row, cutoffs.length == 0 ? Double.NaN : cutoffs[row], label);
                }
            }
            return new Written(
                    new DecisionTable(subject.key(), selected.files()),
                    new DecisionTable(subject.key(), others.files()));
        }
    }

    private DecisionTable joined(List<Written> parts, Function<Written, DecisionTable> table) {
        return new DecisionTable(
                subject.key(),
                parts.stream()
                        .flatMap(part -> table.apply(part).files().stream())
                        .sorted(Comparator.comparingLong(DecisionTable.File::firstRank))
                        .toList());
    }
}
