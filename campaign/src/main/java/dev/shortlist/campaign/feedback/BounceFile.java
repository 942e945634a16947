package dev.shortlist.campaign.feedback;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.Layout;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.source.CsvSettings;
import dev.shortlist.source.KeyColumn;
import dev.shortlist.source.Source;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.SortedFiles;
import dev.shortlist.storage.StoredRows;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/**
 * A file of bounces, which is either a plain list of keys or the release's own file come back, with its headings,
 * separator and encoding.
 */
record BounceFile(ScoringEngine engine, Release release) {

    /** Returns the text of each row's key, which is null where that is blank. */
    StoredRows copyKeys(SourceDefinition file, String directory) {
        Layout layout = release.frozen().campaign().layout();
        String key = release.frozen().selected().key().name();
        List<String> names = Stream.concat(
                        Stream.of(key), layout == null ? Stream.empty() : layout.headingsOfKey(key).stream())
                .distinct()
                .toList();
        CsvSettings stated = file.csv();
        List<CsvSettings> spellings = layout == null
                ? List.of(stated)
                : List.of(
                        stated,
                        stated.or(new CsvSettings(null, layout.encoding(), null)),
                        stated.or(new CsvSettings(layout.separator(), layout.encoding(), null)));
        List<ShortlistException> failures = new ArrayList<>();
        for (CsvSettings spelling : spellings) {
            try {
                return copy(file.with(keyColumn(file, names, spelling), spelling), directory);
            } catch (Exception e) {
                failures.add(Spark.explain(e));
            }
        }
        throw failures.get(Math.min(1, failures.size() - 1));
    }

    /** A title above the header is told from it by the key's name, so the file is opened with each name in turn. */
    private String keyColumn(SourceDefinition file, List<String> names, CsvSettings spelling) {
        List<String> columns;
        try (Table table = open(file.with(null, spelling))) {
            columns = table.columns();
        }
        return names.stream()
                .filter(name -> opensWith(file.with(name, spelling)))
                .findFirst()
                .orElseThrow(() -> ShortlistException.invalid("The file needs a header that names the keys' column "
                        + String.join(" or ", names) + ". Its first row has: " + Names.list(columns) + "."));
    }

    private boolean opensWith(SourceDefinition file) {
        try {
            open(file).close();
            return true;
        } catch (ShortlistException e) {
            return false;
        }
    }

    private Table open(SourceDefinition file) {
        return engine.sources().openWhole(new Source(null, file, List.of()));
    }

    private StoredRows copy(SourceDefinition file, String directory) {
        try (Table table = open(file)) {
            // A reader that is not asked for its read errors fails on a broken row, whose key may well be whole.
            return table.read(() -> new SortedFiles(
                            engine.folder(), directory, List.of(new Field(StoredRows.KEY, Field.Type.TEXT)))
                    .write(
                            table.rows()
                                    .select(
                                            KeyColumn.of(table, table.requireKey())
                                                    .cast(DataTypes.StringType),
                                            functions.lit(0),
                                            table.readError()),
                            1)
                    .get(0));
        }
    }
}
