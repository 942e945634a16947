package dev.shortlist.storage;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.parquet.conf.HadoopParquetConfiguration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Writes one Parquet file, in which Parquet's own indexes can find a row by its first column. */
public final class RowWriter implements AutoCloseable {
    /** Small enough that finding one key decodes little, and large enough to scan well. */
    private static final int GROUP_ROWS = 1 << 17;

    private final Folder folder;
    private final String file;
    private final Field[] fields;
    private final ParquetWriter<Object> writer;
    private final Block scratch = new Block();
    private byte[] cells = scratch.bytes();
    private int at;
    private long rows;

    /** @param keysToIndex how many distinct values of the first column to size its Bloom filter for; 0 for none */
    public RowWriter(Folder folder, String file, List<Field> fields, long keysToIndex) {
        this.folder = folder;
        this.file = file;
        this.fields = fields.toArray(Field[]::new);
        Builder builder = new Builder()
                .withConf(new HadoopParquetConfiguration(new Configuration(false)))
                .withCompressionCodec(CompressionCodecName.SNAPPY)
                .withRowGroupSize(32L << 20)
                .withRowGroupRowCountLimit(GROUP_ROWS)
                .withSizeStatisticsEnabled(false)
                .withPageRowCountLimit(GROUP_ROWS / 16);
        for (Field field : fields) {
            if (field.equals(fields.get(0))
                    || field.name().equals("score")
                    || field.name().equals("rank")) {
                builder.withDictionaryEncoding(field.name(), false);
            }
        }
        if (keysToIndex > 0) {
            builder.withBloomFilterNDV(fields.get(0).name(), Math.min(keysToIndex, GROUP_ROWS))
                    .withBloomFilterFPP(fields.get(0).name(), 0.001);
        }
        writer = folder.io(file, builder::build);
    }

    /** Writes the row whose cells, as a {@link Block} packs them, start at {@code from}. */
    public void write(byte[] packed, int from) {
        cells = packed;
        at = from;
        rows++;
        folder.io(file, () -> {
            writer.write(this);
            return true;
        });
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
            writer.close();
            return true;
        });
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

    private final class Builder extends ParquetWriter.Builder<Object, Builder> {
        Builder() {
            super(new Destination());
        }

        @Override
        protected Builder self() {
            return this;
        }

        @Override
        protected WriteSupport<Object> getWriteSupport(Configuration configuration) {
            return new RowSupport();
        }
    }

    private final class RowSupport extends WriteSupport<Object> {
        private @Nullable RecordConsumer consumer;

        @Override
        public WriteContext init(Configuration configuration) {
            return new WriteContext(
                    new MessageType(
                            "row", Arrays.stream(fields).map(RowWriter::column).toList()),
                    Map.of());
        }

        @Override
        public void prepareForWrite(RecordConsumer recordConsumer) {
            consumer = recordConsumer;
        }

        @Override
        public void write(Object unused) {
            RecordConsumer out = requireNonNull(consumer);
            out.startMessage();
            for (int i = 0; i < fields.length; i++) {
                if (cells[at++] != 0) {
                    out.startField(fields[i].name(), i);
                    writeCell(fields[i], out);
                    out.endField(fields[i].name(), i);
                }
            }
            out.endMessage();
        }

        private void writeCell(Field field, RecordConsumer out) {
            if (field.isBytes()) {
                int length = Block.intAt(cells, at);
                out.addBinary(Binary.fromReusedByteArray(cells, at + Integer.BYTES, length));
                at += Integer.BYTES + length;
                return;
            }
            long bits = Block.longAt(cells, at);
            at += Long.BYTES;
            switch (field.type()) {
                case DOUBLE -> out.addDouble(Double.longBitsToDouble(bits));
                case FLOAT -> out.addFloat(Float.intBitsToFloat((int) bits));
                case BOOLEAN -> out.addBoolean(bits != 0);
                case DATE -> out.addInteger((int) bits);
                default -> out.addLong(bits);
            }
        }
    }

    private final class Destination implements OutputFile {
        @Override
        public PositionOutputStream create(long blockSize) {
            FSDataOutputStream out = folder.create(file);
            return new DelegatingPositionOutputStream(out) {
                @Override
                public long getPos() {
                    return out.getPos();
                }

                @Override
                public void close() throws IOException {
                    try (out) {
                        Folder.sync(out);
                    }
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
