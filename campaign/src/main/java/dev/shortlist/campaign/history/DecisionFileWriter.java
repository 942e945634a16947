package dev.shortlist.campaign.history;

import dev.shortlist.storage.Block;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowWriter;
import dev.shortlist.storage.StoredRows;
import java.io.Serializable;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Writes one file of a {@link DecisionTable}, in rank order. No file is created until the first row is written. */
public final class DecisionFileWriter implements AutoCloseable {
    /** The release that the decisions belong to. */
    public record Subject(Field key, long run, String offer, LocalDate date) implements Serializable {
        /** The column values that all rows with this outcome share, packed once. */
        public byte[] label(Decision.Outcome outcome, @Nullable String rule, @Nullable String cell) {
            boolean offered =
                    cell != null || outcome == Decision.Outcome.WITHHELD || outcome == Decision.Outcome.UNDELIVERED;
            @Nullable
            Object[] values = {outcome.toString(), rule, cell, offered ? offer : null, offered ? date : null, run};
            Block block = new Block();
            for (int i = 0; i < values.length; i++) {
                block.addCell(Decision.FIELDS.get(Decision.FIELDS.size() - values.length + i), values[i]);
            }
            return block.toArray();
        }
    }

    private final Folder folder;
    private final String file;
    private final List<Field> fields;
    private final long keysToIndex;
    private final Block row = new Block();
    private @Nullable RowWriter writer;
    private long firstRank;
    private long lastRank;

    /** @param keysToIndex the expected number of rows, which sizes the key index; 0 if rows will be looked up by rank alone */
    public DecisionFileWriter(Folder folder, String directory, Field key, long keysToIndex) {
        this(folder, directory, key, keysToIndex, 0);
    }

    /** @param offers the number of offers that each row has {@link OfferFacts} for */
    public DecisionFileWriter(Folder folder, String directory, Field key, long keysToIndex, int offers) {
        this.folder = folder;
        this.file = directory + "/" + UUID.randomUUID() + ".parquet";
        fields = StoredRows.stored(DecisionTable.fields(key, offers));
        this.keysToIndex = keysToIndex;
    }

    /** Starts a row. The caller adds the key's value, and then calls {@link #finish}. */
    public Block start() {
        row.truncate(0);
        return row;
    }

    /**
     * @param rank 0 if the rank is not known
     * @param cutoff NaN if there is no cutoff
     */
    public void finish(long rank, double cutoff, byte[] label) {
        finish(rank, cutoff, label, unused -> {});
    }

    /** @param offerFacts appends the values of the offer columns to the row */
    public void finish(long rank, double cutoff, byte[] label, Consumer<Block> offerFacts) {
        if (writer == null) {
            writer = new RowWriter(folder, file, fields, keysToIndex);
            firstRank = rank;
        }
        lastRank = rank;
        row.addCellIf(rank != 0, rank);
        row.addCellIf(!Double.isNaN(cutoff), Double.doubleToRawLongBits(cutoff));
        row.add(label, 0, label.length);
        offerFacts.accept(row);
        writer.write(row.bytes(), 0);
    }

    public List<DecisionTable.File> files() {
        return writer == null
                ? List.of()
                : List.of(new DecisionTable.File(file, writer.part().rows(), firstRank, lastRank));
    }

    @Override
    public void close() {
        if (writer != null) {
            writer.close();
        }
    }

    /**
     * Writes the same decision for every given customer.
     *
     * @param customers each customer's rank, or 0 if it is not known, and their key as the release stores it; in rank order
     * @param count how many customers there are
     */
    public static DecisionTable writeAll(
            JavaRDD<Tuple2<Long, Object>> customers,
            long count,
            Folder folder,
            String directory,
            Subject subject,
            byte[] label) {
        Field key = subject.key;
        JavaRDD<DecisionTable.File> files = customers.mapPartitions(rows -> {
            try (DecisionFileWriter writer = new DecisionFileWriter(folder, directory, key, count)) {
                rows.forEachRemaining(row -> {
                    writer.start().addCell(key, row._2());
                    writer.finish(row._1(), Double.NaN, label);
                });
                return writer.files().iterator();
            }
        });
        return new DecisionTable(key, files.collect());
    }
}
