package dev.shortlist.source.query;

import com.google.common.primitives.Longs;
import dev.shortlist.source.Piece;
import dev.shortlist.source.SnapshotId;
import dev.shortlist.spark.Split;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.slf4j.LoggerFactory;

/** Reads the snapshot and file metadata of Iceberg tables. It uses reflection, because the cluster supplies the Iceberg library. */
record Iceberg() implements Piece.Inspector {
    /** Returns the current snapshot; empty if the table is not Iceberg, or if its schema has changed since that snapshot was written. */
    static Optional<SnapshotId> currentSnapshot(org.apache.spark.sql.connector.catalog.Table table) {
        Long number = Longs.tryParse(table.properties().getOrDefault("current-snapshot-id", ""));
        try {
            return number != null
                            && Objects.equals(
                                    ask(table, "table", "schema", "schemaId"),
                                    ask(table, "table", "currentSnapshot", "schemaId"))
                    ? Optional.of(new SnapshotId(table.name(), number))
                    : Optional.empty();
        } catch (ReflectiveOperationException e) {
            LoggerFactory.getLogger(Iceberg.class)
                    .warn("This Iceberg version does not report a snapshot's schema, so no snapshot is recorded", e);
            return Optional.empty();
        }
    }

    /**
     * Files are never changed, so a partition with the same data files, delete files and schema in two snapshots holds
     * the same rows.
     */
    @Override
    public Piece describe(Split split) {
        if (split.input() == null) {
            return Piece.numbered(split);
        }
        try {
            List<String> labels = new ArrayList<>();
            List<Object> identity = new ArrayList<>();
            for (Object task : (Iterable<?>) ask(split.input(), "taskGroup", "tasks")) {
                String file = ask(task, "file", "location").toString();
                long start = (Long) ask(task, "start");
                labels.add(file.substring(file.lastIndexOf('/') + 1) + " from byte " + start);
                Collections.addAll(identity, file, start, ask(task, "length"), ask(task, "schema"));
                for (Object deletes : (Iterable<?>) ask(task, "deletes")) {
                    identity.add(ask(deletes, "location"));
                }
            }
            return new Piece(String.join(", ", labels), identity.toString());
        } catch (ReflectiveOperationException e) {
            LoggerFactory.getLogger(Iceberg.class)
                    .warn(
                            "This Iceberg version does not report a partition's files, so later runs cannot reuse"
                                    + " its scores",
                            e);
            return Piece.numbered(split);
        }
    }

    private static Object ask(Object target, String... getters) throws ReflectiveOperationException {
        Object answer = target;
        for (String getter : getters) {
            answer = MethodUtils.invokeMethod(answer, true, getter);
        }
        return answer;
    }
}
