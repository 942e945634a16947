package dev.shortlist.storage;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.Binary;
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
    /** Small enough that finding one key decodes little, and large enough to scan well. */
    private static final int GROUP_ROWS = 1 << 17;

    private static final long GROUP_BYTES = 32L << 20;

    private final Folder folder;
    private final String file;
    private final Field[] fields;
    private final MessageType schema;
    private final ParquetProperties properties;
    private final CodecFactory codecs;
    private final FSDataOutputStream out;
    private final ParquetFileWriter writer;
    private final Block scratch = new Block();
    private @Nullable RowGroup group;
    private long rows;

    /** @param keysToIndex how many distinct values of the first column to size its Bloom filter for; 0 for none */
    public RowWriter(Folder folder, String file, List<Field> fields, long keysToIndex) {
        this.folder = folder;
        this.file = file;
        this.fields = fields.toArray(Field[]::new);
        schema = new MessageType("row", fields.stream().map(RowWriter::column).toList());
        properties = propertiesOf(fields, keysToIndex);
        codecs = new CodecFactory(new Configuration(false), properties.getPageSizeThreshold());
        out = folder.create(file);
        writer = folder.io(file, () -> {
            ParquetFileWriter started = new ParquetFileWriter(
                    new Destination(out), schema, ParquetFileWriter.Mode.CREATE, GROUP_BYTES, 0, null, properties);
            started.start();
            return started;
        });
    }

    private static ParquetProperties propertiesOf(List<Field> fields, long keysToIndex) {
        ParquetProperties.Builder builder =
                ParquetProperties.builder().withSizeStatisticsEnabled(false).withPageRowCountLimit(GROUP_ROWS / 16);
        String key = fields.get(0).name();
        Stream.of(key, "score", "rank").forEach(name -> builder.withDictionaryEncoding(name, false));
        if (keysToIndex > 0) {
            builder.withBloomFilterNDV(key, Math.min(keysToIndex, GROUP_ROWS)).withBloomFilterFPP(key, 0.001);
        }
        return builder.build();
    }

    /** Writes the row whose cells, as a {@link Block} packs them, start at {@code from}. */
    public void write(byte[] packed, int from) {
        if (group == null) {
            group = new RowGroup();
        }
        group.add(packed, from);
        rows++;
        if (group.isFull()) {
            endGroup();
        }
    }

    public void write(@Nullable Object[] row) {
        scratch.truncate(0);
        for (int i = 0; i < fields.length; i++) {
            scratch.addCell(fields[i], row[i]);
        }
        write(scratch.bytes(), 0);
    }

    public StoredRows.Part part() {
        return new StoredRows.Part(file, rows);
    }

    @Override
    public void close() {
        folder.io(file, () -> {
            try (out) {
                endGroup();
                writer.end(Map.of());
                return true;
            } finally {
                codecs.release();
            }
        });
    }

    private void endGroup() {
        RowGroup ended = group;
        group = null;
        if (ended != null) {
            folder.io(file, ended::flush);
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

    private final class RowGroup {
        private final ColumnChunkPageWriteStore pages = new ColumnChunkPageWriteStore(
                (CompressionCodecFactory.BytesInputCompressor) codecs.getCompressor(CompressionCodecName.SNAPPY),
                schema,
                properties.getAllocator(),
                properties.getColumnIndexTruncateLength());
        private final ColumnWriteStore store = properties.newColumnWriteStore(schema, pages, pages);
        private final ColumnWriter[] columns =
                schema.getColumns().stream().map(store::getColumnWriter).toArray(ColumnWriter[]::new);
        private int count;
        private long bytes;

        void add(byte[] cells, int from) {
            int at = from;
            for (int i = 0; i < columns.length; i++) {
                if (cells[at++] == 0) {
                    columns[i].writeNull(0, 0);
                } else if (fields[i].isBytes()) {
                    int length = Block.intAt(cells, at);
                    columns[i].write(Binary.fromReusedByteArray(cells, at + Integer.BYTES, length), 0, 1);
                    at += Integer.BYTES + length;
                } else {
                    writeBits(fields[i], Block.longAt(cells, at), columns[i]);
                    at += Long.BYTES;
                }
            }
            store.endRecord();
            count++;
            bytes += at - from;
        }

        private static void writeBits(Field field, long bits, ColumnWriter column) {
            switch (field.type()) {
                case DOUBLE -> column.write(Double.longBitsToDouble(bits), 0, 1);
                case FLOAT -> column.write(Float.intBitsToFloat((int) bits), 0, 1);
                case BOOLEAN -> column.write(bits != 0, 0, 1);
                case DATE -> column.write((int) bits, 0, 1);
                default -> column.write(bits, 0, 1);
            }
        }

        boolean isFull() {
            return count == GROUP_ROWS || bytes >= GROUP_BYTES;
        }

        boolean flush() throws IOException {
            try (pages;
                    store) {
                writer.startBlock(count);
                store.flush();
                pages.flushToFileWriter(writer);
                writer.endBlock();
                return true;
            }
        }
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
