package dev.shortlist.source.query;

import dev.shortlist.source.Piece;
import dev.shortlist.spark.Split;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.slf4j.LoggerFactory;

/**
 * Tells a piece of an Iceberg table by its data files, its delete files and its schema. Files are never changed, so a
 * piece that has the same in two snapshots holds the same rows. Iceberg comes with the cluster, so it is asked by reflection.
 */
record IcebergPieces() implements Piece.Inspector {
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
            LoggerFactory.getLogger(IcebergPieces.class)
                    .warn("This Iceberg does not tell a piece's files, so no later run can reuse it", e);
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
