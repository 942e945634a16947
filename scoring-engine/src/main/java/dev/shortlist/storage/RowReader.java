package dev.shortlist.storage;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.HadoopParquetConfiguration;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.filter2.predicate.Operators;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopStreams;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Reads a file that {@link RowWriter} wrote, without Spark. A filter skips row groups and pages by their indexes. */
public final class RowReader extends RecordMaterializer<@Nullable Object[]> {
    private final List<Field> fields;
    private final GroupConverter root;
    private @Nullable Object[] row = {};

    private RowReader(List<Field> fields) {
        this.fields = fields;
        List<Converter> cells =
                IntStream.range(0, fields.size()).<Converter>mapToObj(Cell::new).toList();
        root = new GroupConverter() {
            @Override
            public Converter getConverter(int index) {
                return cells.get(index);
            }

            @Override
            public void start() {
                row = new Object[fields.size()];
            }

            @Override
            public void end() {}
        };
    }

    /**
     * Passes the matching rows to {@code action} until it returns false.
     *
     * @param fields the columns to read, which must include those of the filter
     */
    static void read(
            Folder folder,
            String file,
            List<Field> fields,
            @Nullable FilterPredicate predicate,
            Predicate<@Nullable Object[]> action) {
        FilterCompat.Filter filter = predicate == null ? FilterCompat.NOOP : FilterCompat.get(predicate);
        folder.run(file, () -> {
            try (ParquetFileReader reader = open(folder, file, filter)) {
                MessageType stored = reader.getFileMetaData().getSchema();
                MessageColumnIO columns = new ColumnIOFactory().getColumnIO(request(reader, fields), stored);
                for (PageReadStore pages = reader.readNextFilteredRowGroup();
                        pages != null;
                        pages = reader.readNextFilteredRowGroup()) {
                    RecordReader<@Nullable Object[]> records =
                            columns.getRecordReader(pages, new RowReader(fields), filter);
                    for (long left = pages.getRowCount(); left > 0; left--) {
                        @Nullable Object[] record = records.read();
                        if (record != null && !records.shouldSkipCurrentRecord() && !action.test(record)) {
                            return;
                        }
                    }
                }
            }
        });
    }

    /** Passes every row to {@code action}, packed in one reused {@link Block}, so that no object is allocated for each row. */
    public static void readPacked(Folder folder, String file, List<Field> fields, Consumer<Block> action) {
        folder.run(file, () -> {
            try (ParquetFileReader reader = open(folder, file, FilterCompat.NOOP)) {
                MessageType wanted = request(reader, fields);
                Field[] cells = fields.toArray(Field[]::new);
                Block row = new Block();
                for (PageReadStore pages = reader.readNextRowGroup();
                        pages != null;
                        pages = reader.readNextRowGroup()) {
                    ColumnReader[] columns = columnsOf(reader, pages, wanted, fields);
                    for (long left = pages.getRowCount(); left > 0; left--) {
                        row.truncate(0);
                        for (int i = 0; i < columns.length; i++) {
                            pack(cells[i], columns[i], row);
                        }
                        action.accept(row);
                    }
                }
            }
        });
    }

    private static void pack(Field field, ColumnReader column, Block row) {
        if (column.getCurrentDefinitionLevel() == 0) {
            row.addByte(0);
        } else if (field.isBytes()) {
            row.addCell(column.getBinary().getBytesUnsafe());
        } else {
            row.addCell(
                    switch (field.type()) {
                        case DOUBLE -> Double.doubleToRawLongBits(column.getDouble());
                        case FLOAT -> Float.floatToRawIntBits(column.getFloat());
                        case BOOLEAN -> column.getBoolean() ? 1 : 0;
                        case DATE -> column.getInteger();
                        default -> column.getLong();
                    });
        }
        column.consume();
    }

    private static MessageType request(ParquetFileReader reader, List<Field> fields) {
        MessageType stored = reader.getFileMetaData().getSchema();
        MessageType wanted = new MessageType(
                "row",
                fields.stream().map(field -> stored.getType(field.name())).toList());
        reader.setRequestedSchema(wanted);
        return wanted;
    }

    private static ColumnReader[] columnsOf(
            ParquetFileReader reader, PageReadStore pages, MessageType wanted, List<Field> fields) {
        String createdBy = reader.getFileMetaData().getCreatedBy();
        ColumnReadStoreImpl store = new ColumnReadStoreImpl(pages, new RowReader(fields).root, wanted, createdBy);
        return wanted.getColumns().stream().map(store::getColumnReader).toArray(ColumnReader[]::new);
    }

    /** Returns the zero-based position of the first row with this key. Only row groups that the indexes do not rule out are scanned. */
    static OptionalLong positionOf(Folder folder, String file, Operators.Eq<?> key) {
        return folder.io(file, () -> {
            try (ParquetFileReader reader = open(folder, file, FilterCompat.get(key))) {
                List<Field> fields = List.of(new Field(StoredRows.KEY, Field.Type.TEXT));
                MessageType wanted = request(reader, fields);
                for (PageReadStore pages = reader.readNextRowGroup();
                        pages != null;
                        pages = reader.readNextRowGroup()) {
                    ColumnReader keys = columnsOf(reader, pages, wanted, fields)[0];
                    for (long row = 0; row < pages.getRowCount(); row++, keys.consume()) {
                        boolean present = keys.getCurrentDefinitionLevel()
                                == keys.getDescriptor().getMaxDefinitionLevel();
                        if (present
                                && (key.getValue() instanceof Long number
                                        ? keys.getLong() == number
                                        : keys.getBinary().equals(key.getValue()))) {
                            return OptionalLong.of(pages.getRowIndexOffset().orElseThrow() + row);
                        }
                    }
                }
                return OptionalLong.empty();
            }
        });
    }

    /** Reads the footer of any Parquet file, including files that Shortlist did not write. */
    public static ParquetMetadata footer(Folder file) {
        return file.io("", () -> {
            try (ParquetFileReader reader = open(file, "", FilterCompat.NOOP)) {
                return reader.getFooter();
            }
        });
    }

    private static ParquetFileReader open(Folder folder, String file, FilterCompat.Filter filter) throws IOException {
        return ParquetFileReader.open(
                new InputFile() {
                    @Override
                    public long getLength() {
                        return folder.size(file);
                    }

                    @Override
                    public SeekableInputStream newStream() {
                        return HadoopStreams.wrap(folder.open(file));
                    }

                    @Override
                    public String toString() {
                        return folder.resolve(file).toString();
                    }
                },
                ParquetReadOptions.builder(new HadoopParquetConfiguration(new Configuration(false)))
                        .withUseHadoopVectoredIo(false)
                        .withRecordFilter(filter)
                        .build());
    }

    @Override
    public @Nullable Object[] getCurrentRecord() {
        return row;
    }

    @Override
    public GroupConverter getRootConverter() {
        return root;
    }

    private final class Cell extends PrimitiveConverter {
        private final int index;
        private final Field field;

        Cell(int index) {
            this.index = index;
            field = fields.get(index);
        }

        @Override
        public void addBinary(Binary value) {
            row[index] = field.type() == Field.Type.TEXT
                    ? value.toStringUsingUTF8()
                    : new BigDecimal(new BigInteger(value.getBytes()), field.scale());
        }

        @Override
        public void addLong(long value) {
            row[index] = switch (field.type()) {
                case TIMESTAMP -> Instant.EPOCH.plus(value, ChronoUnit.MICROS);
                case DECIMAL -> BigDecimal.valueOf(value, field.scale());
                default -> Long.valueOf(value);
            };
        }

        @Override
        public void addInt(int value) {
            row[index] = LocalDate.ofEpochDay(value);
        }

        @Override
        public void addDouble(double value) {
            row[index] = value;
        }

        @Override
        public void addFloat(float value) {
            row[index] = value;
        }

        @Override
        public void addBoolean(boolean value) {
            row[index] = value;
        }
    }
}
