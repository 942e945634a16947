package dev.shortlist.source;

import dev.shortlist.FieldPath;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Problems;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.Columns;
import dev.shortlist.spark.Decimals;
import dev.shortlist.spark.Spark;
import dev.shortlist.text.ColumnStyle;
import dev.shortlist.text.TextFormat;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/**
 * A source that has been opened. Nothing is read until a job runs on its rows.
 *
 * @param title how messages refer to the source
 * @param columns the columns that users may name; the rows can also have hidden columns
 * @param cells the untyped text columns, such as those of a CSV file, whose values may stand for numbers or dates
 * @param key the column that is the key; null if the source has none
 * @param styles returns a column's number and date style, which may require reading data
 * @param snapshot closed when the work on the table is done
 * @param changes the change feed; null unless the source is a database with change tracking configured
 */
@RecordBuilder
public record Table(
        String title,
        Dataset<Row> rows,
        List<String> columns,
        Set<String> cells,
        @Nullable String key,
        TextFormat format,
        Function<String, ColumnStyle> styles,
        Piece.Inspector pieces,
        SourceSnapshot snapshot,
        @Nullable ChangeFeed changes)
        implements AutoCloseable, TableBuilder.With {
    /** The column in which a single CSV file numbers its rows. */
    public static final String ROW_NUMBER = "_shortlist_row";

    /** Marks a column whose reader turns NaN into null. */
    public static final String NEVER_NAN = "_shortlist_never_nan";

    /** Marks a column that some of the source's files cannot supply; see {@link #mayBeRefused}. */
    public static final String REFUSED = "_shortlist_refused";

    private static final String PARTITION = "_shortlist_partition";

    private static final String ROW_ENTITY = "row of ";

    /** A table whose columns all have types of their own. */
    public static Table typed(String title, Dataset<Row> rows, Piece.Inspector pieces, SourceSnapshot snapshot) {
        return new Table(
                title,
                rows,
                List.of(rows.columns()),
                Set.of(),
                null,
                TextFormat.TYPED,
                column -> ColumnStyle.PLAIN,
                pieces,
                snapshot,
                null);
    }

    /** Returns the metadata that marks a Hive partition column, whose values come from folder names. */
    public static Metadata partitionMark() {
        return new MetadataBuilder().putBoolean(PARTITION, true).build();
    }

    /** Returns the entity name for keys that are the row numbers of one file. */
    public static String rowEntity(String file) {
        return ROW_ENTITY + file;
    }

    public static boolean isRowEntity(String entity) {
        return entity.startsWith(ROW_ENTITY);
    }

    /** Returns the entity that the table's keys identify. Row numbers get an entity of their own, tied to the hash of the file's content. */
    public String entity(SourceDefinition source) {
        return ROW_NUMBER.equals(key) ? rowEntity("file " + snapshot.contentHash()) : source.entity();
    }

    /** Runs work that reads the rows, and throws if the source changed meanwhile. That error replaces any failure of the work itself. */
    public <T> T read(Supplier<T> work) {
        T result;
        try {
            result = work.get();
        } catch (Exception e) {
            snapshot.requireUnchanged();
            throw e;
        }
        snapshot.requireUnchanged();
        return result;
    }

    /** Resolves a name that a user typed to a column's exact name. Throws if no column matches, or several do. */
    public String column(String name) {
        return Columns.find(title, name, columns);
    }

    /** Returns the columns that a model's inputs can be bound to. */
    public Columns inputColumns() {
        return new Columns(title, columns, name -> type(name).simpleString());
    }

    /** Returns the text format of one column, including the number and date style detected in it. */
    public TextFormat format(String column) {
        return cells.contains(column) ? format.with(styles.apply(column)) : format;
    }

    public List<TextFormat> formats(List<String> names) {
        return names.stream().map(this::format).toList();
    }

    public DataType type(String column) {
        return rows.schema().apply(column).dataType();
    }

    /** Returns each row's {@link ReadError}, which is null for a row that was read without error. */
    public Column readError() {
        return has(ReadError.COLUMN)
                ? Spark.column(ReadError.COLUMN)
                : functions.lit(null).cast(DataTypes.StringType);
    }

    /** Whether the reader can fail on this column and leave it null. Hive partition values are always read. */
    public boolean mayBeUnreadable(String column) {
        return rows.schema().apply(column).metadata().contains(ReadError.COLUMN);
    }

    /** Returns the column with NaN, blanks and missing-value markers such as NA replaced by null. A marker that {@code isMeant} accepts is kept. */
    public Column withoutMarkers(String name, Predicate<String> isMeant) {
        Column column = Spark.column(name);
        if (!rows.schema().apply(name).metadata().contains(NEVER_NAN)) {
            column = withoutNaN(column, type(name));
        }
        if (!(type(name) instanceof StringType)
                || format.missing().isEmpty()
                || !(cells.contains(name) || cells.isEmpty())) {
            return column;
        }
        Object[] markers = Stream.concat(Stream.of(""), format.missing().stream())
                .filter(isMeant.negate())
                .toArray();
        return functions.when(functions.not(functions.trim(column).isin(markers)), column);
    }

    /** Whether some of the source's files cannot supply the column, so that a job which reads it may fail. */
    public boolean mayBeRefused(String column) {
        return rows.schema().apply(column).metadata().contains(REFUSED);
    }

    public Column asText(String column) {
        return asText(Spark.column(column), type(column));
    }

    /** Casts values to text, writing a whole double as 12345678 where Spark would write 1.2345678E7. */
    public static Column asText(Column values, DataType type) {
        Column text = type instanceof StringType ? values : values.cast(DataTypes.StringType);
        return isFloating(type)
                ? functions
                        .when(
                                KeyColumn.isExactlyWhole(values, type),
                                values.cast(DataTypes.LongType).cast(DataTypes.StringType))
                        .otherwise(text)
                : text;
    }

    public static boolean isFloating(DataType type) {
        return type instanceof DoubleType || type instanceof FloatType;
    }

    /** Replaces NaN with null. Spark treats NaN as the greatest number, but Shortlist treats it as missing. */
    public static Column withoutNaN(Column values, DataType type) {
        return isFloating(type) ? functions.nanvl(values, functions.lit(null).cast(type)) : values;
    }

    /** Converts a column of any type to dates; see {@link TimeColumns#days(String)}. */
    public Column dates(String name) {
        return new TimeColumns(this).days(name);
    }

    /** Widens floats to doubles by their decimal digits: a 32-bit 0.1 becomes the double 0.1, and not 0.10000000149. */
    public Column withDecimalFloats(String name, Column values) {
        return type(name) instanceof FloatType
                        || rows.schema().apply(name).metadata().contains(KeyColumn.FROM_FLOAT)
                ? Decimals.ofFloats(values)
                : values;
    }

    /** Whether the rows have a column, which may be a hidden one. */
    public boolean has(String column) {
        return rows.schema().getFieldIndex(column).isDefined();
    }

    public boolean isPartition(String column) {
        return rows.schema().apply(column).metadata().contains(PARTITION);
    }

    public String requireKey() {
        if (key == null) {
            throw ShortlistException.invalid(Message.of("Say which column of " + title + " identifies a customer: ")
                    .then(Remedy.sourceSetting("key"))
                    .then(". Its columns are: " + Names.list(columns) + "."));
        }
        return key;
    }

    /** Applies a definition's key, column list and value settings to the table. */
    Table as(SourceDefinition source, @Nullable ZoneId zone) {
        Problems problems = new Problems();
        String keyName = source.key();
        String keyColumn = keyName == null ? key : problems.attempt(() -> keyColumn(keyName));
        Set<String> allowed = new HashSet<>(
                source.columns() == null
                        ? columns
                        : source.columns().stream()
                                .map(name -> problems.attempt(() -> column(name)))
                                .toList());
        problems.throwIfAny();
        List<String> visible = columns.stream()
                .filter(name -> allowed.contains(name) || name.equals(keyColumn))
                .toList();
        return withColumns(visible)
                .withKey(keyColumn)
                .withFormat(source.values().textFormat(format).in(zone));
    }

    private String keyColumn(String name) {
        try {
            return column(name);
        } catch (ShortlistException e) {
            throw e.at(FieldPath.DOCUMENT.at("key"), "");
        }
    }

    @Override
    public void close() {
        snapshot.close();
    }
}
