package dev.shortlist.run.rank;

import static java.util.Objects.requireNonNull;

import dev.shortlist.key.Keys;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Block;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowReader;
import dev.shortlist.storage.StoredRows;
import java.io.DataOutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/**
 * The scores of an earlier run that still hold. They are in order already, so {@link Ranker} merges them with the new ones.
 *
 * @param parts one for each file of that run
 */
public record CarriedScores(List<Part> parts, double lowest, double highest) {
    public static final CarriedScores NONE = new CarriedScores(List.of(), Double.MAX_VALUE, -Double.MAX_VALUE);

    /**
     * The rows that are carried over from one file of the earlier run.
     *
     * @param start the sort position of the file's first row, whether or not that row is carried over
     * @param dropped the file that lists the positions of the rows that are not carried over
     * @param firstRank the rank, in the earlier run, of the first row that is carried over
     */
    record Part(
            StoredRows rows,
            boolean ascending,
            Bounds.Place start,
            String dropped,
            long count,
            long firstRank,
            long lastRank)
            implements Serializable {
        /** Visits the rows reused from the earlier run in rank order, in the binary form that newly scored rows have. */
        void forEach(Folder folder, StagedRecords.Visitor visitor) {
            PeekableIntIterator gone = folder.io(dropped, () -> {
                RoaringBitmap positions = new RoaringBitmap();
                positions.deserialize(ByteBuffer.wrap(folder.read(dropped)));
                return positions.getIntIterator();
            });
            Keys keys = new Keys();
            Block record = new Block();
            try (RowReader row = rows.open(folder, rows.parts().get(0))) {
                while (row.next()) {
                    if (gone.hasNext() && gone.peekNext() == row.position()) {
                        gone.next();
                        continue;
                    }
                    record.truncate(0);
                    StagedRecords.start(
                            record, StagedRecords.order(row.cell(Scores.SCORE).number(), ascending), 0);
                    row.cell(0).addTo(record);
                    for (int kept = Scores.FIRST_KEPT; kept < rows.fields().size(); kept++) {
                        row.cell(kept).addTo(record);
                    }
                    StagedRecords.hashKey(record, 0, rows.fields().get(0), keys);
                    StagedRecords.finish(record, 0);
                    visitor.visit(record.bytes(), 0);
                }
            }
        }
    }

    /**
     * @param dropped intermediate files with a record for each row that is not reused, whose sort key is its rank
     * @param directory the folder in which the lists of dropped positions are written
     */
    public static CarriedScores of(
            Spark spark, Scores earlier, boolean ascending, List<String> dropped, String directory) {
        long[] firstRanks = new long[earlier.rows().parts().size()];
        Arrays.setAll(
                firstRanks,
                i -> i == 0
                        ? 1
                        : firstRanks[i - 1] + earlier.rows().parts().get(i - 1).rows());
        Bounds byFile =
                Bounds.at(Arrays.stream(firstRanks).skip(1).mapToObj(rank -> new Bounds.Place(rank, Long.MIN_VALUE)));
        List<Part> parts = RecordShuffle.run(spark, earlier.folder(), dropped, byFile.ranges(), byFile)
                .mapPartitionsWithIndex(
                        (file, blocks) -> List.of(partOf(earlier, ascending, file, firstRanks[file], blocks, directory))
                                .iterator(),
                        true)
                .collect();
        List<Part> filled = parts.stream().filter(part -> part.count > 0).toList();
        if (filled.isEmpty()) {
            return NONE;
        }
        double best = earlier.scoreAt(filled.get(0).firstRank);
        double worst = earlier.scoreAt(filled.get(filled.size() - 1).lastRank);
        return new CarriedScores(filled, Math.min(best, worst), Math.max(best, worst));
    }

    private static Part partOf(
            Scores earlier, boolean ascending, int index, long firstRank, Iterator<byte[]> blocks, String directory) {
        StoredRows.Part file = earlier.rows().parts().get(index);
        RoaringBitmap gone = new RoaringBitmap();
        blocks.forEachRemaining(block -> RecordShuffle.forEach(
                block, (records, at) -> gone.add(Math.toIntExact(StagedRecords.order(records, at) - firstRank))));
        String list = directory + "/" + UUID.randomUUID() + ".positions";
        earlier.folder().write(list, out -> gone.serialize(new DataOutputStream(out)));
        @Nullable Object[] first = earlier.withoutKept().at(firstRank);
        return new Part(
                new StoredRows(earlier.rows().fields(), List.of(file)),
                ascending,
                new Bounds.Place(
                        StagedRecords.order((Double) requireNonNull(first[Scores.SCORE]), ascending),
                        Keys.hash(String.valueOf(first[0]), Keys.TIE_SEED)),
                list,
                file.rows() - gone.getLongCardinality(),
                firstRank + gone.nextAbsentValue(0),
                firstRank + gone.previousAbsentValue(Math.toIntExact(file.rows() - 1)));
    }

    public long count() {
        return parts.stream().mapToLong(Part::count).sum();
    }
}
