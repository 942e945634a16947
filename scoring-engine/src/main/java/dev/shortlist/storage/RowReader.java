package dev.shortlist.storage;

import java.io.IOException;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.HadoopParquetConfiguration;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopStreams;
import org.apache.parquet.internal.filter2.columnindex.RowRanges;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file that {@link RowWriter} wrote, without Spark, a row at a time. Only the cells that are asked for are decoded. A filter skips
 * row groups and pages by their indexes, so the caller still has to test the rows that come.
 */
public final class RowReader implements AutoCloseable {
    private static final String DAMAGED =
            "the file is damaged, or is not the one that Shortlist wrote. Restore it from a backup, or score again";

    private final Folder folder;
    private final String file;
    private final List<Field> fields;
    private final ParquetFileReader reader;
    private final MessageType wanted;
    private final ColumnCursor[] columns;
    private PrimitiveIterator.OfLong rows = LongStream.empty().iterator();
    private long groupStart;
    private long row;

    /** @param fields the columns to read, under the names that they have in the file */
    public RowReader(Folder folder, String file, List<Field> fields, @Nullable FilterPredicate filter) {
        this.folder = folder;
        this.file = file;
        this.fields = fields;
        reader = folder.io(
                file, () -> open(folder, file, filter == null ? FilterCompat.NOOP : FilterCompat.get(filter)));
        MessageType stored = reader.getFileMetaData().getSchema();
        wanted = new MessageType(
                "row",
                fields.stream().map(field -> stored.getType(field.name())).toList());
        reader.setRequestedSchema(wanted);
        columns = new ColumnCursor[fields.size()];
    }

    /** Throws, and closes the file, unless it has this many rows and its ranks start at {@code first}. */
    public void requireRanks(long first, long count) {
        boolean startsThere = reader.getRowGroups().stream()
                .limit(1)
                .flatMap(group -> group.getColumns().stream())
                .anyMatch(column -> column.getPath().toDotString().equals("rank")
                        && Long.valueOf(first).equals(column.getStatistics().genericGetMin()));
        if (!startsThere || reader.getRecordCount() != count) {
            close();
            folder.run(file, () -> {
                throw new IOException(DAMAGED);
            });
        }
    }

    /** Moves to the next row, and returns false if there is none. */
    public boolean next() {
        boolean found = rows.hasNext() || folder.io(file, this::nextGroup);
        row = found ? rows.nextLong() : row;
        return found;
    }

    /** Returns the row's zero-based position in the file. */
    public long position() {
        return groupStart + row;
    }

    public ColumnCursor cell(int column) {
        try {
            columns[column].moveTo(row);
        } catch (IOException e) {
            folder.run(file, () -> {
                throw e;
            });
        }
        return columns[column];
    }

    public @Nullable Object[] values() {
        @Nullable Object[] values = new Object[columns.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = cell(i).value();
        }
        return values;
    }

    private boolean nextGroup() throws IOException {
        PageReadStore pages;
        try {
            pages = reader.readNextFilteredRowGroup();
        } catch (ParquetDecodingException e) {
            throw new IOException(DAMAGED);
        }
        if (pages == null) {
            return false;
        }
        for (int i = 0; i < columns.length; i++) {
            ColumnDescriptor column = wanted.getColumns().get(i);
            columns[i] =
                    new ColumnCursor(fields.get(i), column.getMaxDefinitionLevel() > 0, pages.getPageReader(column));
        }
        groupStart = pages.getRowIndexOffset().orElse(0L);
        rows = pages.getRowIndexes()
                .orElseGet(() -> RowRanges.createSingle(pages.getRowCount()).iterator());
        return true;
    }

    @Override
    public void close() {
        folder.run(file, reader::close);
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
                        .usePageChecksumVerification(true)
                        .withRecordFilter(filter)
                        .build());
    }
}
