package dev.shortlist.campaign.measure;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.join.Bucket;
import dev.shortlist.storage.Block;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowSource;
import dev.shortlist.storage.RowWriter;
import dev.shortlist.storage.StoredRows;
import dev.shortlist.text.TextFormat;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Writes one bucket of a training set's join to a file: each customer's row, with the day and the label.
 *
 * @param fields the columns of {@link FeatureRows}, followed by {@link #ADDED}
 */
record LabelledRows(
        Folder folder, String directory, List<Field> fields, Map<Integer, TextFormat> untyped, LocalDate day)
        implements Serializable {
    static final List<Field> ADDED =
            List.of(new Field("as_of", Field.Type.DATE), new Field("label", Field.Type.INTEGER));

    private static final int CUSTOMERS = 1;

    /** Digits that would lose something as a number: a postcode's leading zero, or the end of a long id. */
    private static final Pattern CODE = Pattern.compile("0\\d+|\\d{16,}");

    /** @param texts the positions of the untyped columns in which some value is not a number */
    record Part(StoredRows.Part file, OutcomeTally tally, long positives, BitSet texts) implements Serializable {}

    Part write(Bucket bucket) {
        BitSet responded = new BitSet();
        OutcomeTally tally =
                OutcomeTally.of(bucket, CUSTOMERS, (key, outcome) -> responded.set(key, outcome.responses > 0));
        BitSet texts = new BitSet();
        Block row = new Block();
        try (RowWriter file =
                new RowWriter(folder, directory + "/" + UUID.randomUUID() + ".parquet", StoredRows.stored(fields), 0)) {
            for (int key : bucket.inHashOrder(CUSTOMERS)) {
                if (Iterables.size(bucket.records(CUSTOMERS, key)) > 1) {
                    throw ShortlistException.invalid(
                            Message.of("As of " + day + ", the segment has several rows with the key ")
                                    .thenValue(bucket.text(key))
                                    .then(". Give its source one row for each customer."));
                }
                row.truncate(0);
                row.add(bucket.any(CUSTOMERS, key));
                row.addCell(day.toEpochDay());
                row.addCell(responded.get(key) ? 1 : 0);
                file.write(row.bytes(), 0);
                if (texts.cardinality() < untyped.size()) {
                    noteTexts(bucket.any(CUSTOMERS, key), texts);
                }
            }
            return new Part(file.part(), tally, responded.cardinality(), texts);
        }
    }

    private void noteTexts(ByteBuffer cells, BitSet texts) {
        for (int at = 0; at < fields.size() - ADDED.size(); at++) {
            TextFormat format = untyped.get(at);
            if (Block.readCell(fields.get(at), cells) instanceof String cell && format != null && !texts.get(at)) {
                texts.set(
                        at,
                        !format.isAbsent(cell.strip())
                                && (Double.isNaN(format.number(cell.strip()))
                                        || CODE.matcher(cell).matches()));
            }
        }
    }

    /** Returns the written rows. An untyped column that holds only numbers becomes numbers, so that a model is trained on what it will score. */
    RowSource read(List<Part> parts, BitSet texts) {
        RowSource stored = new StoredRows(fields, Lists.transform(parts, Part::file)).in(folder);
        Map<Integer, TextFormat> numbers = Map.copyOf(Maps.filterKeys(untyped, at -> !texts.get(at)));
        List<Field> typed = new ArrayList<>(fields);
        numbers.keySet().forEach(at -> typed.set(at, new Field(fields.get(at).name(), Field.Type.DOUBLE)));
        return new RowSource.FromReader(
                typed,
                0,
                stored.parts(),
                (part, action) -> stored.read(part, row -> {
                    numbers.forEach(
                            (at, format) -> row[at] = row[at] instanceof String cell && !format.isAbsent(cell.strip())
                                    ? (Object) format.number(cell.strip())
                                    : null);
                    action.accept(row);
                }));
    }
}
