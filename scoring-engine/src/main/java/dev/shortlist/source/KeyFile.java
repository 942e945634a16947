package dev.shortlist.source;

import com.google.common.base.CharMatcher;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.SortedFiles;
import dev.shortlist.storage.StoredRows;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** A user's file of customer keys. The key column may have any of the given {@code names}. */
public record KeyFile(Sources sources, SourceDefinition file, List<String> names) {

    private static final CharMatcher KEY_SIGNS = CharMatcher.anyOf("0123456789@");

    /** Writes each row's key to the workspace as text. A blank key is written as null. */
    public StoredRows copyTo(Folder workspace, String directory) {
        try (Table table = open(keyColumn().orElseThrow(this::headerless))) {
            return table.read(() -> new SortedFiles(
                            workspace, directory, List.of(new Field(StoredRows.KEY, Field.Type.TEXT)))
                    .write(keys(table)));
        } catch (Exception e) {
            throw Spark.explain(e);
        }
    }

    /** Returns the keys of the first {@code most} rows. A one-column file needs no header if its first key contains a digit or an at sign. */
    public List<String> first(int most) {
        Optional<String> named = keyColumn();
        String column = named.or(() ->
                        Optional.of(columns()).filter(all -> all.size() == 1).map(all -> all.get(0)))
                .orElseThrow(this::headerless);
        try (Table table = open(column)) {
            List<String> keys = table.read(() -> keys(table).takeAsList(most)).stream()
                    .map(row -> row.getString(0))
                    .filter(Objects::nonNull)
                    .toList();
            if (named.isPresent()) {
                return keys;
            }
            if (!table.cells().contains(column) || !KEY_SIGNS.matchesAnyOf(column)) {
                throw headerless();
            }
            return Stream.concat(Stream.of(column), keys.stream()).toList();
        } catch (Exception e) {
            throw Spark.explain(e);
        }
    }

    /** Selects the read error too, since the reader would otherwise fail on a malformed row whose key may be intact. */
    private static Dataset<Row> keys(Table table) {
        return table.rows()
                .select(KeyColumn.of(table, table.requireKey()).cast(DataTypes.StringType), table.readError());
    }

    /** Finds the key column by opening the file with each name in turn, because header detection uses the key's name to skip title rows. */
    private Optional<String> keyColumn() {
        return names.stream()
                .filter(name -> {
                    try {
                        open(name).close();
                        return true;
                    } catch (ShortlistException e) {
                        return false;
                    }
                })
                .findFirst();
    }

    private List<String> columns() {
        try (Table table = open(null)) {
            return table.columns();
        }
    }

    private ShortlistException headerless() {
        return ShortlistException.invalid(Message.of("The file needs a header that names the keys' column "
                        + String.join(" or ", names) + ". Its first row has: ")
                .then(Names.list(columns()), Message.Clearance.CUSTOMER_DATA)
                .then("."));
    }

    private Table open(@Nullable String key) {
        return sources.openWhole(Source.of(null, file.with(key, file.csv())));
    }
}
