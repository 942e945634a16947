package dev.shortlist.campaign.release;

import static java.util.Objects.requireNonNull;

import dev.shortlist.campaign.allocation.OfferAllocation;
import dev.shortlist.campaign.allocation.OfferRows;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.StateCode;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.eligibility.Retest;
import dev.shortlist.campaign.history.Decision;
import dev.shortlist.campaign.history.DecisionFileWriter;
import dev.shortlist.campaign.history.DecisionTable;
import dev.shortlist.campaign.history.Waterfall;
import dev.shortlist.storage.Block;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowReader;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/** Writes decisions out from the executors, each with its customer's key. */
record DecisionTableWriter(Folder folder, String directory, DecisionFileWriter.Subject subject)
        implements Serializable {
    private static final int CODES = 1 << Byte.SIZE;
    private static final Field RULE = new Field("rule", Field.Type.TEXT);

    /** The two parts of a release's decisions: on the selected customers, and on everyone else. */
    record Written(DecisionTable selected, DecisionTable others) implements Serializable {}

    /** @param cutoffs for each row that ranks too low to be selected, its group's cutoff score; empty if customers are not selected per group */
    private record Partition(
            byte[] codes, double[] cutoffs, @Nullable Offers offers) {}

    /** @param given by row, the position of its offer; negative for none */
    private record Offers(OfferRows rows, byte[] given) {
        void addFacts(Block cells, int row) {
            int offer = given[row];
            addNumber(cells, offer < 0 ? Double.NaN : rows.score(offer, row));
            cells.addCellIf(offer >= 0, offer < 0 ? 0 : rows.rank(offer, row));
            addNumber(cells, offer < 0 ? Double.NaN : rows.value(offer, row));
            for (int each = 0; each < rows.terms().size(); each++) {
                addNumber(cells, rows.score(each, row));
                addNumber(cells, rows.profit(each, row));
                cells.addCell(RULE, rows.excludedBy(each, row));
            }
        }

        private static void addNumber(Block cells, double number) {
            cells.addCellIf(!Double.isNaN(number), Double.doubleToRawLongBits(number));
        }
    }

    Written writeSelection(Selection selection, List<String> cells) {
        List<Waterfall.Step> steps = selection.waterfall().steps();
        byte belowCut = StateCode.removed(steps.size() - 1, Verdict.REMOVE);
        JavaRDD<Partition> partitions = selection
                .state()
                .codes()
                .zip(selection.groupCutoffs())
                .map(part -> {
                    double[] own = new double[part._2().length];
                    Arrays.setAll(own, row -> part._1()[row] == belowCut ? part._2()[row] : Double.NaN);
                    return new Partition(part._1(), own, null);
                });
        List<byte[][]> labels = new ArrayList<>();
        labels.add(labels(subject, steps, cells));
        OfferAllocation offers = selection.offers();
        if (offers != null) {
            requireNonNull(selection.waterfall().plan())
                    .offers()
                    .forEach((name, offer) -> labels.add(labels(
                            new DecisionFileWriter.Subject(subject.key(), offer.run(), name, subject.date()),
                            steps,
                            cells)));
            partitions = partitions
                    .zip(offers.rows().zip(offers.offers()))
                    .map(part -> new Partition(
                            part._1().codes,
                            part._1().cutoffs,
                            new Offers(part._2()._1(), part._2()._2())));
        }
        return writeAll(selection.state().candidates(), partitions, labels);
    }

    DecisionTable writeWithheld(Retest retest, Candidates candidates) {
        byte[][] labels = new byte[CODES][];
        for (int rule = 0; rule < retest.rules().size(); rule++) {
            labels[rule + 1] =
                    subject.label(Decision.Outcome.WITHHELD, retest.rules().get(rule), null);
        }
        JavaRDD<Partition> partitions = retest.reasons().map(reasons -> new Partition(reasons, new double[0], null));
        return writeAll(candidates, partitions, Collections.singletonList(labels)).others;
    }

    /** Returns the encoded outcome, rule and test cell of each kind of decision, indexed by the customer's one-byte state as an unsigned number. */
    private static byte[][] labels(DecisionFileWriter.Subject subject, List<Waterfall.Step> steps, List<String> cells) {
        byte[][] labels = new byte[CODES][];
        int cut = steps.size() - 1;
        for (int step = 0; step < cut; step++) {
            String rule = steps.get(step).step();
            labels[StateCode.removed(step, Verdict.REMOVE)] = subject.label(Decision.Outcome.REMOVED, rule, null);
            labels[StateCode.removed(step, Verdict.UNKNOWN)] = subject.label(Decision.Outcome.NOT_JUDGED, rule, null);
        }
        labels[StateCode.removed(cut, Verdict.REMOVE)] = subject.label(Decision.Outcome.BELOW_CUT, null, null);
        labels[StateCode.CONTROL] = subject.label(Decision.Outcome.CONTROL, null, Campaign.CONTROL);
        for (int cell = 0; cell < cells.size(); cell++) {
            labels[Byte.toUnsignedInt(StateCode.cell(cell))] =
                    subject.label(Decision.Outcome.SELECTED, null, cells.get(cell));
        }
        return labels;
    }

    /** @param labels the encoded outcome columns, by one-byte state code: first for customers with no named offer, then for each offer; a code with no label is not written */
    private Written writeAll(Candidates candidates, JavaRDD<Partition> partitions, List<byte[][]> labels) {
        Candidates.Layout layout = candidates.layout();
        List<Written> parts = candidates
                .readStored(
                        1,
                        candidates.partitions().zip(partitions),
                        (keys, part) -> writePartition(layout.firstRank(part._1()), part._2(), keys, labels))
                .collect();
        return new Written(
                joined(parts, Written::selected, labels.size() - 1), joined(parts, Written::others, labels.size() - 1));
    }

    private Written writePartition(long firstRank, Partition partition, RowReader keys, List<byte[][]> labels) {
        byte[] codes = partition.codes;
        Offers offers = partition.offers;
        long selectedCount = IntStream.range(0, codes.length)
                .filter(row -> StateCode.isSelected(codes[row]))
                .count();
        int offerCount = labels.size() - 1;
        Field keyField = subject.key();
        try (DecisionFileWriter selected =
                        new DecisionFileWriter(folder, directory, keyField, selectedCount, offerCount);
                DecisionFileWriter others = new DecisionFileWriter(folder, directory, keyField, 0, offerCount)) {
            while (keys.next()) {
                int row = (int) keys.position();
                byte[] label = labels.get(offers == null ? 0 : Math.max(0, offers.given[row] + 1))[
                        Byte.toUnsignedInt(codes[row])];
                // An erased customer's placeholder row has no key.
                if (label != null && !keys.cell(0).isNull()) {
                    DecisionFileWriter writer = StateCode.isSelected(codes[row]) ? selected : others;
                    keys.cell(0).addTo(writer.start());
                    writer.finish(
                            firstRank + row,
                            partition.cutoffs.length == 0 ? Double.NaN : partition.cutoffs[row],
                            label,
                            offers == null ? unused -> {} : cells -> offers.addFacts(cells, row));
                }
            }
            return new Written(
                    new DecisionTable(keyField, selected.files()), new DecisionTable(keyField, others.files()));
        }
    }

    private DecisionTable joined(List<Written> parts, Function<Written, DecisionTable> table, int offers) {
        return new DecisionTable(
                subject.key(),
                parts.stream()
                        .flatMap(part -> table.apply(part).files().stream())
                        .toList(),
                offers);
    }
}
