package dev.shortlist.campaign.history;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.erasure.Copies;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.StoredRows;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Some of a release's {@link Decision decisions}, in Parquet files that each hold a range of ranks in order.
 *
 * @param offers the number of offers that each row has {@link OfferFacts} for
 */
public record DecisionTable(
        @JsonProperty("key") Field key,
        @JsonProperty("files") List<File> files,
        @JsonProperty("offers") int offers) implements Serializable {
    /** @param rows how many rows the file was written with; an erasure may have removed some since */
    public record File(
            @JsonProperty("file") String file,
            @JsonProperty("rows") long rows,
            @JsonProperty("first_rank") long firstRank,
            @JsonProperty("last_rank") long lastRank)
            implements Serializable {}

    public DecisionTable {
        files = List.copyOf(files);
    }

    public DecisionTable(Field key, List<File> files) {
        this(key, files, 0);
    }

    public long count() {
        return files.stream().mapToLong(File::rows).sum();
    }

    /** Returns the decisions with ranks from {@code first} to {@code last}, inclusive. */
    public List<Decision> between(Folder folder, long first, long last) {
        List<Decision> found = new ArrayList<>();
        read(whole(), folder, first, last, found::add);
        return found;
    }

    /** Visits the decisions in a range of ranks, without reading the score, profit and exclusion columns of each offer. */
    public void forRanks(Folder folder, long first, long last, Consumer<Decision> action) {
        int columns = offers == 0 ? Decision.OWN_COLUMNS : OfferFacts.SHARED_COLUMNS;
        read(rows().narrowed(columns), folder, first, last, action);
    }

    private void read(StoredRows rows, Folder folder, long first, long last, Consumer<Decision> action) {
        for (File file : files) {
            if (file.firstRank <= last && file.lastRank >= first) {
                rows.forRanks(
                        folder,
                        new StoredRows.Part(file.file, file.rows),
                        first,
                        last,
                        row -> action.accept(Decision.of(row.values())));
            }
        }
    }

    /** Finds a customer's decision by searching every file for the key. Use this when the rank is not known. */
    public Optional<Decision> find(Folder folder, String text) {
        return whole().find(folder, text).map(Decision::of);
    }

    /** Returns this table with each file that an erasure rewrote replaced by its copy. */
    DecisionTable in(Copies copies) {
        return new DecisionTable(
                key,
                files.stream()
                        .map(file -> copies.of(file.file)
                                .map(copy -> new File(copy.file(), file.rows, file.firstRank, file.lastRank))
                                .orElse(file))
                        .toList(),
                offers);
    }

    private StoredRows whole() {
        return offers == 0 ? rows().narrowed(Decision.OWN_COLUMNS) : rows();
    }

    /** Returns a record for each decision in some tables, whose payload is the position of its table in the list, as an int. */
    public static KeyedRecords keysOf(ScoringEngine engine, List<DecisionTable> tables) {
        return KeyedRecords.ofStored(
                engine, Lists.transform(tables, table -> table.rows().narrowed(1)), (table, row, payload) -> {
                    payload.addInt(table);
                    return true;
                });
    }

    public StoredRows rows() {
        return new StoredRows(
                fields(key, offers),
                files.stream()
                        .map(file -> new StoredRows.Part(file.file, file.rows))
                        .toList());
    }

    static List<Field> fields(Field key, int offers) {
        Stream<Field> ofOffers = offers == 0 ? Stream.empty() : OfferFacts.fields(offers);
        return Streams.concat(Stream.of(key), Decision.FIELDS.stream(), ofOffers)
                .toList();
    }
}
