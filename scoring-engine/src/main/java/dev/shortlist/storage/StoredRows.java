package dev.shortlist.storage;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import java.io.Serializable;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.filter2.predicate.Operators;
import org.apache.parquet.io.api.Binary;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Rows in a fixed order, in Parquet files of the workspace. The first column is the key: it is stored as {@code _key},
 * and shown under its own name.
 */
public record StoredRows(
        @JsonProperty("fields") List<Field> fields,
        @JsonProperty("parts") List<Part> parts) implements Serializable {
    public static final String KEY = "_key";

    /**
     * One file.
     *
     * @param gaps the number of placeholder rows left by erased customers. A placeholder has no key and only preserves
     *     the other rows' positions; readers skip it.
     */
    public record Part(
            @JsonProperty("file") String file,
            @JsonProperty("rows") long rows,

            @JsonProperty("gaps") @JsonInclude(JsonInclude.Include.NON_DEFAULT)
            long gaps)
            implements Serializable {
        public Part(String file, long rows) {
            this(file, rows, 0);
        }
    }

    public StoredRows {
        fields = List.copyOf(fields);
        parts = List.copyOf(parts);
    }

    /** The columns under the names that they have in the files. */
    public static List<Field> stored(List<Field> fields) {
        return Stream.concat(
                        Stream.of(fields.get(0).named(KEY)), fields.stream().skip(1))
                .toList();
    }

    /** Returns the number of rows, including the blank rows that stand in for erased customers. */
    public long count() {
        return parts.stream().mapToLong(Part::rows).sum();
    }

    public long gaps() {
        return parts.stream().mapToLong(Part::gaps).sum();
    }

    /** Counts how many of the first {@code count} rows are customers and not blank rows that stand in for erased customers. */
    public long presentAmongFirst(Folder folder, long count) {
        LongAdder present = new LongAdder();
        long left = count;
        for (Part part : parts) {
            if (part.gaps == 0 || left >= part.rows) {
                present.add(Math.min(left, part.rows - part.gaps));
            } else {
                new StoredRows(fields.subList(0, 1), List.of(part))
                        .forEach(folder, 0, left, row -> present.increment());
            }
            left = Math.max(0, left - part.rows);
        }
        return present.sum();
    }

    /** Returns how many leading rows, including the blank rows left by erased customers, are needed to hold {@code present} customers. */
    public long rowsHolding(Folder folder, long present) {
        long rows = 0;
        long wanted = present;
        for (Part part : parts) {
            if (wanted > 0 && (part.gaps == 0 || wanted > part.rows - part.gaps)) {
                rows += Math.min(wanted + part.gaps, part.rows);
                wanted = Math.max(0, wanted - (part.rows - part.gaps));
            } else if (wanted > 0) {
                try (RowReader row = narrowed(1).open(folder, part)) {
                    for (; wanted > 0 && row.next(); rows++) {
                        wanted -= row.cell(0).isNull() ? 0 : 1;
                    }
                }
            }
        }
        return rows;
    }

    public StoredRows followedBy(List<Part> more) {
        return new StoredRows(
                fields, Stream.concat(parts.stream(), more.stream()).toList());
    }

    /** The first rows only. */
    public StoredRows first(long count) {
        List<Part> kept = new ArrayList<>();
        long left = count;
        for (Part part : parts) {
            if (left > 0) {
                kept.add(new Part(part.file, Math.min(left, part.rows), part.gaps));
            }
            left -= part.rows;
        }
        return new StoredRows(fields, kept);
    }

    /** The first columns only. */
    public StoredRows narrowed(int columns) {
        return new StoredRows(fields.subList(0, columns), parts);
    }

    /** The key, and then the named columns. */
    public StoredRows select(String... names) {
        return new StoredRows(
                Stream.concat(Stream.of(fields.get(0)), named(List.of(names)).stream())
                        .toList(),
                parts);
    }

    /** Returns the columns that have these names in the files. */
    public List<Field> named(List<String> names) {
        return names.stream()
                .map(Maps.uniqueIndex(stored(fields), Field::name)::get)
                .toList();
    }

    /** Returns a row source that reads these rows from the given workspace folder. */
    public RowSource in(Folder folder) {
        RowSource.PartReader reader = (part, action) ->
                new StoredRows(fields, List.of(parts.get(part))).forEach(folder, 0, Long.MAX_VALUE, action);
        return new RowSource.FromReader(fields, 0, parts.size(), reader);
    }

    /** Passes on the rows at zero-based positions {@code from} (inclusive) to {@code to} (exclusive). The first file needed is scanned from its start. */
    public void forEach(Folder folder, long from, long to, Consumer<@Nullable Object[]> action) {
        long start = 0;
        for (Part part : parts) {
            long end = Math.min(start + part.rows, to);

            if (end > Math.max(from, start)) {
                try (RowReader row = open(folder, part)) {
                    for (long position = start; position < end && row.next(); position++) {
                        if (position >= from && (part.gaps == 0 || !row.cell(0).isNull())) {
                            action.accept(row.values());
                        }
                    }
                }
            }
            start += part.rows;
        }
    }

    /** Opens one file. Its rows include the blank rows left by erased customers. */
    public RowReader open(Folder folder, Part part) {
        return new RowReader(folder, part.file, stored(fields), null);
    }

    /** Visits the rows of one file whose column {@code rank} is from {@code first} to {@code last}. Parquet's page indexes find them. */
    public void forRanks(Folder folder, Part part, long first, long last, Consumer<RowReader> action) {
        Operators.LongColumn ranks = FilterApi.longColumn("rank");
        int column = Iterables.indexOf(stored(fields), field -> field.name().equals("rank"));
        FilterPredicate between = FilterApi.and(FilterApi.gtEq(ranks, first), FilterApi.ltEq(ranks, last));
        try (RowReader row = new RowReader(folder, part.file, stored(fields), between)) {
            while (row.next() && row.cell(column).bits() <= last) {
                if (row.cell(column).bits() >= first) {
                    action.accept(row);
                }
            }
        }
    }

    /** The row whose key has exactly this text. */
    public Optional<@Nullable Object[]> find(Folder folder, String key) {
        return search(folder, key, (row, position) -> row.values());
    }

    /** Returns the zero-based position of the row with this key. This is quicker than {@code find}, as it reads only keys. */
    public Optional<Long> positionOf(Folder folder, String key) {
        return narrowed(1).search(folder, key, (row, position) -> position);
    }

    /** Scans the row groups whose Bloom filters do not rule the key out. */
    private <T> Optional<T> search(Folder folder, String key, BiFunction<RowReader, Long, T> result) {
        Optional<Operators.Eq<?>> filter = keyFilter(key);
        long before = 0;
        for (Part part : filter.isEmpty() ? List.<Part>of() : parts) {
            Object wanted = filter.orElseThrow().getValue() instanceof Long number ? number : key;
            try (RowReader row = new RowReader(folder, part.file, stored(fields), filter.orElseThrow())) {
                while (row.next() && row.position() < part.rows) {
                    if (wanted.equals(row.cell(0).value())) {
                        return Optional.of(result.apply(row, before + row.position()));
                    }
                }
            }
            before += part.rows;
        }
        return Optional.empty();
    }

    /** Returns the Parquet filter for a key; empty if no stored key can have this text, such as "007" when the keys are integers. */
    private Optional<Operators.Eq<?>> keyFilter(String key) {
        if (fields.get(0).type() != Field.Type.INTEGER) {
            return Optional.of(FilterApi.eq(FilterApi.binaryColumn(KEY), Binary.fromString(key)));
        }
        return Optional.ofNullable(Longs.tryParse(key))
                .filter(number -> number.toString().equals(key))
                .map(number -> FilterApi.eq(FilterApi.longColumn(KEY), number));
    }

    /** The rows for Spark, in no order, with the key as {@code _key}. */
    public Dataset<Row> dataset(SparkSession session, Folder folder) {
        if (parts.isEmpty()) {
            return session.createDataFrame(List.<Row>of(), schema());
        }
        Dataset<Row> all = session.read()
                .option("__globPaths__", "false")
                .option("datetimeRebaseMode", "CORRECTED")
                .schema(schema())
                .parquet(parts.stream().map(part -> folder.url(part.file)).toArray(String[]::new));
        return gaps() == 0 ? all : all.where(functions.col(KEY).isNotNull());
    }

    public StructType schema() {
        return new StructType(stored(fields).stream()
                .map(field -> DataTypes.createStructField(field.name(), field.sparkType(), true))
                .toArray(StructField[]::new));
    }

    /** Returns the key of a {@link #dataset} as trimmed text, so that keys of different types can be compared. */
    public static Column keyText() {
        return functions.trim(functions.col(KEY).cast(DataTypes.StringType));
    }

    /** A row's cells from one column on, by their names. */
    public Map<String, @Nullable Object> byName(@Nullable Object[] row, int from) {
        Map<String, @Nullable Object> cells = new LinkedHashMap<>();
        for (int i = from; i < row.length; i++) {
            cells.put(fields.get(i).name(), row[i] instanceof Temporal moment ? moment.toString() : row[i]);
        }
        return cells;
    }
}
