package dev.shortlist.source.delta;

import static java.util.Objects.requireNonNull;

import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.source.Connector;
import dev.shortlist.source.Origin;
import dev.shortlist.source.Piece;
import dev.shortlist.source.SnapshotId;
import dev.shortlist.source.Source;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.SourceSnapshot;
import dev.shortlist.source.Table;
import dev.shortlist.spark.ParquetScan;
import dev.shortlist.storage.Folder;
import io.delta.kernel.Snapshot;
import io.delta.kernel.SnapshotBuilder;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * A Delta table, by its location. Delta's kernel replays the log, and refuses a table with a feature that it does not
 * know. Spark's own reader, which is faster than the kernel's, then reads the files of that snapshot.
 */
public record DeltaConnector() implements Connector {
    @Override
    public boolean accepts(SourceDefinition source) {
        return source.origin() instanceof Origin.Files files
                && Optional.of(Folder.at(files.location()))
                        .filter(place -> place.isDirectory("") && place.exists("_delta_log"))
                        .isPresent();
    }

    @Override
    public Table open(Source source, Context context) {
        source.definition().values().requireNoTypes(source.title());
        Folder place = source.places().get(0);
        Engine engine = DefaultEngine.create(place.hadoopConfiguration());
        try {
            Snapshot snapshot =
                    snapshot(source, place, engine, context.snapshots().get(source.label()));
            DeltaColumns columns = DeltaColumns.of(snapshot);
            Map<Boolean, List<ParquetScan.File>> byDeletions =
                    place.io("", () -> files(snapshot, engine, columns)).stream()
                            .collect(Collectors.partitioningBy(
                                    file -> !file.deletions().isEmpty()));
            Dataset<Row> whole = columns.scan(context.session(), requireNonNull(byDeletions.get(false)));
            Dataset<Row> thinned = columns.scan(context.session(), requireNonNull(byDeletions.get(true)));
            return Table.typed(
                    source.title(),
                    columns.shown(whole).union(columns.shown(thinned.where(DeletionVectors.keep(place, thinned)))),
                    Piece::of,
                    SourceSnapshot.of(source, idOf(snapshot)));
        } catch (KernelException e) {
            throw ShortlistException.of(
                    ShortlistException.Code.INVALID,
                    List.of(Message.of("Delta cannot read " + source.title() + ": ")
                            .thenServerDetail(String.valueOf(e.getMessage()))),
                    e);
        }
    }

    private static Snapshot snapshot(Source source, Folder place, Engine engine, @Nullable SnapshotId wanted) {
        SnapshotBuilder loader = TableManager.loadSnapshot(place.url(""));
        if (wanted == null) {
            return loader.build(engine);
        }
        try {
            return Optional.of(loader.atVersion(wanted.number()).build(engine))
                    .filter(found -> idOf(found).equals(wanted))
                    .orElseThrow(() -> wanted.gone(source, null));
        } catch (KernelException e) {
            throw wanted.gone(source, e);
        }
    }

    private static SnapshotId idOf(Snapshot snapshot) {
        return new SnapshotId(snapshot.getMetadata().getId(), snapshot.getVersion());
    }

    private static List<ParquetScan.File> files(Snapshot snapshot, Engine engine, DeltaColumns columns)
            throws IOException {
        List<ParquetScan.File> files = new ArrayList<>();
        String mapping = columns.mapping();
        try (CloseableIterator<FilteredColumnarBatch> batches =
                snapshot.getScanBuilder().build().getScanFiles(engine)) {
            while (batches.hasNext()) {
                try (CloseableIterator<io.delta.kernel.data.Row> entries =
                        batches.next().getRows()) {
                    entries.forEachRemaining(entry -> files.add(fileOf(entry, mapping)));
                }
            }
        }
        return files;
    }

    private static ParquetScan.File fileOf(io.delta.kernel.data.Row entry, String mapping) {
        FileStatus status = InternalScanFileUtils.getAddFileStatus(entry);
        Path path = new Path(status.getPath());
        String deletions = DeletionVectors.describe(InternalScanFileUtils.getDeletionVectorDescriptorFromRow(entry));
        Map<String, String> partitionValues = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        partitionValues.putAll(InternalScanFileUtils.getPartitionValues(entry));
        return new ParquetScan.File(
                path.toUri(),
                status.getSize(),
                status.getModificationTime(),
                path.getName(),
                status.getModificationTime() + " " + deletions + " " + mapping,
                partitionValues,
                deletions);
    }
}
