package dev.shortlist.export;

import static dev.shortlist.Texts.formatted;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowSource;
import dev.shortlist.storage.RowWriter;
import io.delta.kernel.TableManager;
import io.delta.kernel.Transaction;
import io.delta.kernel.TransactionCommitResult;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.hook.PostCommitHook;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.util.ColumnMapping;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import io.delta.kernel.utils.CloseableIterable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.slf4j.LoggerFactory;

/** Writes a list to a Delta table. One commit replaces the table's rows and columns, which is atomic on any store. */
record DeltaDestination(Folder place) implements Destination {
    private static final String WRITER = "Shortlist";
    private static final String MAPPING = ColumnMapping.COLUMN_MAPPING_MODE_KEY;

    /** Delta allows these characters in a column name only with column mapping, which older readers lack. */
    private static final CharMatcher NEEDS_MAPPING = CharMatcher.anyOf(" ,;{}()\n\t=");

    @Override
    public Written write(OutgoingList list, Gate gate) {
        ListFile joined = list.joined();
        RowSource rows = joined.rows();
        Engine engine = DefaultEngine.create(place.hadoopConfiguration());
        place.write(ParquetDestination.MARKER, out -> {});
        String prefix = "part-" + UUID.randomUUID();
        AtomicBoolean committing = new AtomicBoolean();
        try {
            Transaction transaction = begin(engine, rows.fields());
            StructType schema = transaction.getSchema(engine);
            List<Field> stored = Streams.zip(
                            rows.fields().stream(),
                            schema.fields().stream(),
                            (field, column) -> field.named(ColumnMapping.getPhysicalName(column)))
                    .toList();
            List<Row> added = IntStream.range(0, rows.parts())
                    .parallel()
                    .mapToObj(part -> {
                        String file = formatted("%s-%05d.parquet", prefix, part);
                        try (RowWriter writer = new RowWriter(place, file, stored, 0)) {
                            rows.read(part, writer::write);
                        }
                        return SingleAction.createAddFileSingleAction(AddFile.createAddFileRow(
                                schema,
                                file,
                                VectorUtils.stringStringMapValue(Map.of()),
                                place.size(file),
                                place.modified(file),
                                true,
                                Optional.empty(),
                                Optional.empty(),
                                Optional.empty(),
                                Optional.empty(),
                                Optional.empty()));
                    })
                    .toList();
            Written written = Written.ofRows(place.name(), joined, Handover.ofFiles(toString(), List.of()));
            gate.pass(written, () -> {
                committing.set(true);
                CloseableIterable<Row> actions =
                        CloseableIterable.inMemoryIterable(Utils.toCloseableIterator(added.iterator()));
                tidy(transaction.commit(engine, actions), engine);
            });
            return written;
        } catch (KernelException e) {
            throw ShortlistException.of(
                    ShortlistException.Code.INVALID,
                    List.of(Message.of("Delta cannot write ").thenServerDetail(place + ": " + e.getMessage())),
                    e);
        } finally {
            // A commit that throws may still have succeeded, so files are deleted only if the commit never began.
            if (!committing.get()) {
                place.names("").stream().filter(name -> name.startsWith(prefix)).forEach(place::delete);
            }
        }
    }

    private Transaction begin(Engine engine, List<Field> fields) {
        StructType schema = new StructType(fields.stream()
                .map(field -> new StructField(field.name(), typeOf(field), true))
                .toList());
        boolean needsMapping = fields.stream().map(Field::name).anyMatch(NEEDS_MAPPING::matchesAnyOf);
        if (place.names("_delta_log").stream().noneMatch(name -> name.endsWith(".json"))) {
            return TableManager.buildCreateTableTransaction(place.url(""), schema, WRITER)
                    .withTableProperties(needsMapping ? Map.of(MAPPING, "name") : Map.of())
                    .build(engine);
        }
        SnapshotImpl last =
                (SnapshotImpl) TableManager.loadSnapshot(place.url("")).build(engine);
        if (needsMapping && !last.getTableProperties().containsKey(MAPPING)) {
            throw ShortlistException.invalid(
                    Message.of("The Delta table ")
                            .thenServerDetail(place)
                            .then(
                                    " was made without column mapping, so it takes no column with a space or a bracket in its name. Name another table, or rename the column with a layout."));
        }
        return last.buildReplaceTableTransaction(schema, WRITER)
                .withTableProperties(Maps.filterKeys(
                        last.getTableProperties(), key -> !key.equals(ColumnMapping.COLUMN_MAPPING_MAX_COLUMN_ID_KEY)))
                .build(engine);
    }

    /** Writes the checkpoints that keep the log quick to read. */
    private static void tidy(TransactionCommitResult commit, Engine engine) {
        for (PostCommitHook hook : commit.getPostCommitHooks()) {
            try {
                hook.threadSafeInvoke(engine);
            } catch (IOException | RuntimeException e) {
                LoggerFactory.getLogger(DeltaDestination.class)
                        .warn("The list is written, but not Delta's {}", hook.getType(), e);
            }
        }
    }

    private static DataType typeOf(Field field) {
        return switch (field.type()) {
            case TEXT -> StringType.STRING;
            case INTEGER -> LongType.LONG;
            case DOUBLE -> DoubleType.DOUBLE;
            case FLOAT -> FloatType.FLOAT;
            case DECIMAL -> new DecimalType(field.precision(), field.scale());
            case BOOLEAN -> BooleanType.BOOLEAN;
            case DATE -> DateType.DATE;
            case TIMESTAMP -> TimestampType.TIMESTAMP;
        };
    }

    @Override
    public String toString() {
        return place.toString();
    }
}
