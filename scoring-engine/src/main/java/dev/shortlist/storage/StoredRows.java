package dev.shortlist.storage;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.primitives.Longs;
import java.io.Serializable;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.LongAdder;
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
     * @param gaps how many of its rows are those of erased customers. They have no key, and only keep the others in
     *     their places; readers pass over them.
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

    /** With the gaps. */
    public long count() {
        return parts.stream().mapToLong(Part::rows).sum();
    }

    public long gaps() {
        return parts.stream().mapToLong(Part::gaps).sum();
    }

    /** How many of the first rows are no gaps. */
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

    /** How many rows, with the gaps, it takes to have so many that are none. */
    public long rowsHolding(Folder folder, long present) {
        long[] rows = {0};
        long[] wanted = {present};
        for (Part part : parts) {
            if (wanted[0] > 0 && (part.gaps == 0 || wanted[0] > part.rows - part.gaps)) {
                rows[0] += Math.min(wanted[0] + part.gaps, part.rows);
                wanted[0] = Math.max(0, wanted[0] - (part.rows - part.gaps));
            } else if (wanted[0] > 0) {
                RowReader.read(folder, part.file, stored(fields.subList(0, 1)), null, row -> {
                    rows[0]++;
                    wanted[0] -= row[0] == null ? 0 : 1;
                    return wanted[0] > 0;
                });
            }
        }
        return rows[0];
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

    /** The rows, to be read from this workspace. */
    public RowSource in(Folder folder) {
        return new RowSource() {
            @Override
            public List<Field> fields() {
                return fields;
            }

            @Override
            public int parts() {
                return parts.size();
            }

            @Override
            public void read(int part, Consumer<@Nullable Object[]> action) {
                new StoredRows(fields, List.of(parts.get(part))).forEach(folder, 0, Long.MAX_VALUE, action);
            }
        };
    }

    /** The rows at positions {@code from} up to {@code to}, counted from 0. It scans the part in which they start. */
    public void forEach(Folder folder, long from, long to, Consumer<@Nullable Object[]> action) {
        long start = 0;
        for (Part part : parts) {
            long end = Math.min(start + part.rows, to);
            long[] position = {start};
            if (end > Math.max(from, start)) {
                RowReader.read(folder, part.file, stored(fields), null, row -> {
                    if (position[0]++ >= from && (part.gaps == 0 || row[0] != null)) {
                        action.accept(row);
                    }
                    return position[0] < end;
                });
            }
            start += part.rows;
        }
    }

    /** The rows of one part that pass a filter, found by Parquet's indexes. */
    private List<@Nullable Object[]> matching(Folder folder, Part part, @Nullable FilterPredicate filter) {
        List<@Nullable Object[]> rows = new ArrayList<>();
        forMatching(folder, part, filter, rows::add);
        return rows;
    }

    /** The gaps are among them. */
    public void forMatching(
            Folder folder, Part part, @Nullable FilterPredicate filter, Consumer<@Nullable Object[]> action) {
        RowReader.read(folder, part.file, stored(fields), filter, row -> {
            action.accept(row);
            return true;
        });
    }

    /** The row whose key has exactly this text. */
    public Optional<@Nullable Object[]> find(Folder folder, String key) {
        return keyFilter(key)
                .flatMap(filter -> parts.stream()
                        .flatMap(part -> matching(folder, part, filter).stream())
                        .findFirst());
    }

    /** The position of that row, from 0. This is quicker, as it decodes only keys. */
    public OptionalLong positionOf(Folder folder, String key) {
        Optional<Operators.Eq<?>> filter = keyFilter(key);
        long before = 0;
        for (Part part : filter.isEmpty() ? List.<Part>of() : parts) {
            OptionalLong found = RowReader.positionOf(folder, part.file, filter.orElseThrow());
            if (found.isPresent() && found.getAsLong() < part.rows) {
                return OptionalLong.of(before + found.getAsLong());
            }
            before += part.rows;
        }
        return OptionalLong.empty();
    }

    /** Empty if no key can have that text. */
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
        Dataset<Row> all = datasetWithGaps(session, folder);
        return gaps() == 0 ? all : all.where(functions.col(KEY).isNotNull());
    }

    public Dataset<Row> datasetWithGaps(SparkSession session, Folder folder) {
        StructType schema = new StructType(stored(fields).stream()
                .map(field -> DataTypes.createStructField(field.name(), field.sparkType(), true))
                .toArray(StructField[]::new));
        if (parts.isEmpty()) {
            return session.createDataFrame(List.<Row>of(), schema);
        }
        return session.read()
                .option("__globPaths__", "false")
                .option("datetimeRebaseMode", "CORRECTED")
                .schema(schema)
                .parquet(parts.stream().map(part -> folder.url(part.file)).toArray(String[]::new));
    }

    /** The identity of the keys in a {@link #dataset}, whatever their type. */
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
