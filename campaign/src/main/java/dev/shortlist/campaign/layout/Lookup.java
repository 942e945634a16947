package dev.shortlist.campaign.layout;

import static dev.shortlist.Texts.formatted;

import dev.shortlist.Message;
import dev.shortlist.Problems;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.Entities;
import dev.shortlist.campaign.definition.Layout;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.source.KeyColumn;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.SortedFiles;
import dev.shortlist.storage.StoredRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/**
 * The recipients' rows in a source that supplies columns of the export file, such as addresses, copied from one snapshot of the source.
 *
 * @param columns as the layout names them
 * @param rows the key's text, and then those columns
 * @param size how many rows of the whole source have a key
 */
public record Lookup(String source, List<String> columns, StoredRows rows, long size) {

    /** @param directory where to keep the copy */
    public static Lookup read(
            ScoringEngine engine,
            String source,
            List<String> columns,
            String entity,
            Dataset<Row> recipients,
            String directory) {
        Function<Table, Lookup> copy = table -> {
            List<String> found = resolve(engine, source, table, columns, entity);
            List<Field> fields = new ArrayList<>(List.of(new Field(StoredRows.KEY, Field.Type.TEXT)));
            Column key = KeyColumn.of(table, table.requireKey())
                    .cast(DataTypes.StringType)
                    .as(StoredRows.KEY);
            List<Column> cells = new ArrayList<>(List.of(key));
            for (String column : found) {
                Field field = Field.of("value_" + fields.size(), table.type(column));
                fields.add(field);
                cells.add(Spark.column(column).cast(field.sparkType()).as(field.name()));
            }
            // In a row that cannot be read whole, values may have shifted into the wrong columns.
            Dataset<Row> wanted = table.rows()
                    .where(table.readError().isNull())
                    .select(cells.toArray(Column[]::new))
                    .join(recipients.select(StoredRows.keyText().as(StoredRows.KEY)), StoredRows.KEY, "left_semi")
                    .distinct();
            long size = table.rows()
                    .agg(functions.count(key), functions.count(table.readError()))
                    .first()
                    .getLong(0);
            List<StoredRows> files = new SortedFiles(engine.folder(), directory, fields)
                    .write(wanted.withColumn("file", functions.lit(0)), 1);
            return new Lookup(source, columns, files.get(0), size);
        };
        Lookup lookup = using(engine, source, table -> table.read(() -> copy.apply(table)));
        lookup.requireOneRowEach(engine);
        return lookup;
    }

    /** Opens a source that an export file takes data from, and runs {@code work} on it. Any error is prefixed with "The layout cannot use source" and the source's name. */
    static <T> T using(ScoringEngine engine, String source, Function<Table, T> work) {
        try (Table table = engine.sources().openWhole(engine.sources().resolve(source))) {
            return work.apply(table);
        } catch (Exception e) {
            throw Spark.explain(e).prefixed("The layout cannot use source " + source + ". ");
        }
    }

    /** Returns the table's own names for the columns. Throws if a column is unknown, or if the table's entity differs from the list's. */
    static List<String> resolve(ScoringEngine engine, String source, Table table, List<String> columns, String entity) {
        Entities.requireSame(
                "It",
                table.entity(engine.sources().definitions().get(source)),
                entity,
                "Name a source with a row for each " + entity + ".");
        Problems problems = new Problems();
        List<String> found = columns.stream()
                .map(column -> problems.attempt(() -> table.column(column)))
                .toList();
        problems.throwIfAny();
        return found;
    }

    private void requireOneRowEach(ScoringEngine engine) {
        Row repeated = engine.dataset(rows)
                .groupBy(StoredRows.KEY)
                .count()
                .where("count > 1")
                .agg(functions.count(StoredRows.KEY), functions.min(StoredRows.KEY))
                .first();
        if (repeated.getLong(0) > 0) {
            throw ShortlistException.conflict(Message.of(formatted(
                            "Source %s has rows that differ for %,d of the list's customers, such as ",
                            source, repeated.getLong(0)))
                    .thenValue(repeated.getString(1))
                    .then(", so the layout cannot tell which to send. Give the source one row for each key."));
        }
    }

    /** Returns how many recipients have a row in which every looked-up column is blank. */
    public long countBlank(ScoringEngine engine) {
        Column text = functions.concat_ws(
                "",
                rows.fields().stream()
                        .skip(1)
                        .map(field -> functions.col(field.name()).cast(DataTypes.StringType))
                        .toArray(Column[]::new));
        return engine.dataset(rows).where(functions.trim(text).equalTo("")).count();
    }

    /** Returns the recipients who have no row in the source. */
    public Dataset<Row> missingAmong(Dataset<Row> recipients, ScoringEngine engine) {
        return joinedTo(recipients, engine, "left_anti");
    }

    /** The recipients with their looked-up columns, each under its {@link #fieldOf name}. */
    Dataset<Row> addedTo(Dataset<Row> recipients, ScoringEngine engine) {
        return joinedTo(recipients, engine, "inner");
    }

    Field fieldOf(String column) {
        Field stored = rows.fields().get(1 + columns.indexOf(column));
        return stored.named(nameInJoin(stored));
    }

    private Dataset<Row> joinedTo(Dataset<Row> recipients, ScoringEngine engine, String kind) {
        Dataset<Row> found = engine.dataset(rows)
                .toDF(rows.fields().stream().map(this::nameInJoin).toArray(String[]::new));
        Column key = Spark.column(nameInJoin(rows.fields().get(0)));
        return recipients.join(found, StoredRows.keyText().equalTo(key), kind);
    }

    private String nameInJoin(Field stored) {
        return source + " " + stored.name();
    }

    /**
     * Throws for the faults in a layout that can be seen without reading any row, such as an unknown column.
     *
     * @param own the columns of the list
     */
    public static void requireUsable(ScoringEngine engine, Layout layout, List<String> own, String entity) {
        Problems problems = new Problems();
        layout.checkOwnColumns(own, problems);
        layout.lookups()
                .forEach((source, columns) -> problems.attempt(
                        () -> using(engine, source, table -> resolve(engine, source, table, columns, entity))));
        Optional.ofNullable(layout.seeds())
                .ifPresent(seeds -> problems.attempt(() -> using(engine, seeds, Table::columns)));
        problems.throwIfAny();
    }
}
