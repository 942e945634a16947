package dev.shortlist.campaign.history;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.StoredRows;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Some of a release's {@link Decision decisions}, in Parquet files that each hold a range of ranks in order. */
public record DecisionTable(
        @JsonProperty("key") Field key,
        @JsonProperty("files") List<File> files) implements Serializable {
    /** One file. */
    public record File(
            @JsonProperty("file") String file,
            @JsonProperty("rows") long rows,
            @JsonProperty("first_rank") long firstRank,
            @JsonProperty("last_rank") long lastRank)
            implements Serializable {}

    public DecisionTable {
        files = List.copyOf(files);
    }

    public long count() {
        return files.stream().mapToLong(File::rows).sum();
    }

    /** Every row for Spark, with the key as {@code _key}. */
    public Dataset<Row> dataset(SparkSession session, Folder folder) {
        return rows().dataset(session, folder);
    }

    /** Those of the ranks from {@code first} to {@code last}. */
    public List<Decision> between(Folder folder, long first, long last) {
        List<Decision> found = new ArrayList<>();
        forRanks(folder, first, last, found::add);
        return found;
    }

    void forRanks(Folder folder, long first, long last, Consumer<Decision> action) {
        StoredRows rows = rows().narrowed(Decision.OWN_COLUMNS);
        for (File file : files) {
            if (file.firstRank <= last && file.lastRank >= first) {
                boolean whole = file.firstRank >= first && file.lastRank <= last;
                rows.forMatching(
                        folder,
                        new StoredRows.Part(file.file, file.rows),
                        whole ? null : Scores.ranksBetween(first, last),
                        row -> action.accept(Decision.of(row)));
            }
        }
    }

    /** By a search of every file, for where the rank is not known. */
    public Optional<Decision> find(Folder folder, String text) {
        return rows().narrowed(Decision.OWN_COLUMNS).find(folder, text).map(Decision::of);
    }

    private StoredRows rows() {
        return new StoredRows(
                fields(key),
                files.stream()
                        .map(file -> new StoredRows.Part(file.file, file.rows))
                        .toList());
    }

    static List<Field> fields(Field key) {
        return Stream.concat(Stream.of(key), Decision.FIELDS.stream()).toList();
    }
}
