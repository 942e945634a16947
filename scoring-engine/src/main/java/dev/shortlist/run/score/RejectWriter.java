package dev.shortlist.run.score;

import com.google.common.base.Ascii;
import dev.shortlist.model.Reject;
import dev.shortlist.run.store.RejectReason;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowWriter;
import dev.shortlist.storage.StoredRows;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stores the rejected rows of one source partition, and counts them by reason. A partition with none gets no file. */
public final class RejectWriter implements AutoCloseable {
    static final List<Field> FIELDS = Stream.of("key", "field", "reason", "value")
            .map(name -> new Field(name, Field.Type.TEXT))
            .toList();

    private final Folder folder;
    private final String file;
    private final Map<List<String>, RejectReason> reasons = new LinkedHashMap<>();
    private @Nullable RowWriter writer;
    private boolean closed;

    public RejectWriter(Folder folder, String file) {
        this.folder = folder;
        this.file = file;
    }

    public void add(@Nullable String key, Reject reject) {
        if (writer == null) {
            writer = new RowWriter(folder, file, StoredRows.stored(FIELDS), 0);
        }
        String value = reject.value() == null ? null : Ascii.truncate(reject.value(), 200, "...");
        writer.write(new @Nullable Object[] {key, reject.field(), reject.reason(), value});
        reasons.merge(
                List.of(reject.field(), reject.reason()),
                new RejectReason(reject.field(), reject.reason(), 1, List.of(new RejectReason.Example(key, value))),
                RejectReason::plus);
    }

    public PieceResult.Rejects result() {
        return new PieceResult.Rejects(
                writer == null ? List.of() : List.of(writer.part()), List.copyOf(reasons.values()));
    }

    @Override
    public void close() {
        if (writer != null && !closed) {
            closed = true;
            writer.close();
        }
    }
}
