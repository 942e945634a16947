package dev.shortlist.storage;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/**
 * Writes one Parquet file, in which Parquet's own indexes can find a row by its first column. It ends the row groups
 * itself, since the Parquet of Spark 4.0 cannot limit their number of rows.
 */
public final class RowWriter implements AutoCloseable {
    /** The most rows in a row group: few enough that a key lookup decodes little, and enough for efficient scans. */
    private static final int GROUP_ROWS = 1 << 17;

    private static final long GROUP_BYTES = 32L << 20;

    private static final ParquetProperties PROPERTIES =
            ParquetProperties.builder().build();

    private final Folder folder;
    private final String file;
    private final Field[] fields;
    private final MessageType schema;
    private final long keysToIndex;
    private final CodecFactory codecs;
    private final FSDataOutputStream out;
    private final ParquetFileWriter writer;
    private final Block scratch = new Block();
    private ColumnChunkWriter[] group = {};
    private int groupRows;
    private long groupBytes;
    private long rows;

    /** @param keysToIndex how many distinct values of the first column to size its Bloom filter for; 0 for none */
    public RowWriter(Folder folder, String file, List<Field> fields, long keysToIndex) {
        this.folder = folder;
        this.file = file;
        this.fields = fields.toArray(Field[]::new);
        schema = new MessageType("row", fields.stream().map(RowWriter::column).toList());
        this.keysToIndex = Math.min(keysToIndex, GROUP_ROWS);
        codecs = new CodecFactory(new Configuration(false), PROPERTIES.getPageSizeThreshold());
        out = folder.create(file);
        writer = folder.io(file, () -> {
            ParquetFileWriter started = new ParquetFileWriter(
                    new Destination(out), schema, ParquetFileWriter.Mode.CREATE, GROUP_BYTES, 0, null, PROPERTIES);
            started.start();
            return started;
        });
    }

    /** Writes the row whose cells, as a {@link Block} packs them, start at {@code from}. */
    public void write(byte[] packed, int from) {
        if (groupRows == 0) {
            group = IntStream.range(0, fields.length)
                    .mapToObj(i ->
                            new ColumnChunkWriter(fields[i], schema.getColumns().get(i), i == 0 ? keysToIndex : 0))
                    .toArray(ColumnChunkWriter[]::new);
        }
        int at = from;
        for (ColumnChunkWriter column : group) {
            at = column.add(packed, at);
        }
        rows++;
        groupBytes += at - from;
        if (++groupRows == GROUP_ROWS || groupBytes >= GROUP_BYTES) {
            folder.run(file, this::endGroup);
        }
    }

    public void write(@Nullable Object[] row) {
        scratch.truncate(0);
        for (int i = 0; i < fields.length; i++) {
            scratch.addCell(fields[i], row[i]);
        }
        write(scratch.bytes(), 0);
    }

    /** Copies the row that a reader is at. */
    public void write(RowReader row) {
        scratch.truncate(0);
        for (int i = 0; i < fields.length; i++) {
            row.cell(i).addTo(scratch);
        }
        write(scratch.bytes(), 0);
    }

    public long rows() {
        return rows;
    }

    public StoredRows.Part part() {
        return new StoredRows.Part(file, rows);
    }

    @Override
    public void close() {
        folder.run(file, () -> {
            try (out) {
                endGroup();
                writer.end(Map.of());
            } finally {
                codecs.release();
            }
        });
    }

    private void endGroup() throws IOException {
        int count = groupRows;
        groupRows = 0;
        groupBytes = 0;
        if (count > 0) {
            writer.startBlock(count);
            for (ColumnChunkWriter column : group) {
                column.writeTo(writer, codecs);
            }
            writer.endBlock();
        }
    }

    private static org.apache.parquet.schema.Type column(Field field) {
        return (switch (field.type()) {
                    case TEXT -> Types.optional(PrimitiveTypeName.BINARY).as(LogicalTypeAnnotation.stringType());
                    case INTEGER -> Types.optional(PrimitiveTypeName.INT64);
                    case DOUBLE -> Types.optional(PrimitiveTypeName.DOUBLE);
                    case FLOAT -> Types.optional(PrimitiveTypeName.FLOAT);
                    case DECIMAL ->
                        Types.optional(field.isBytes() ? PrimitiveTypeName.BINARY : PrimitiveTypeName.INT64)
                                .as(LogicalTypeAnnotation.decimalType(field.scale(), field.precision()));
                    case BOOLEAN -> Types.optional(PrimitiveTypeName.BOOLEAN);
                    case DATE -> Types.optional(PrimitiveTypeName.INT32).as(LogicalTypeAnnotation.dateType());
                    case TIMESTAMP ->
                        Types.optional(PrimitiveTypeName.INT64)
                                .as(LogicalTypeAnnotation.timestampType(true, LogicalTypeAnnotation.TimeUnit.MICROS));
                })
                .named(field.name());
    }

    private record Destination(FSDataOutputStream out) implements OutputFile {
        @Override
        public PositionOutputStream create(long blockSize) {
            return new DelegatingPositionOutputStream(out) {
                @Override
                public long getPos() {
                    return out.getPos();
                }

                @Override
                public void close() throws IOException {
                    Folder.sync(out);
                }
            };
        }

        @Override
        public PositionOutputStream createOrOverwrite(long blockSize) {
            return create(blockSize);
        }

        @Override
        public boolean supportsBlockSize() {
            return false;
        }

        @Override
        public long defaultBlockSize() {
            return 0;
        }
    }
}
