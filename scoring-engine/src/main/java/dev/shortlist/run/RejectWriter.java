package dev.shortlist.run;

import com.google.common.base.Ascii;
import dev.shortlist.model.Reject;
import dev.shortlist.rows.Field;
import dev.shortlist.rows.RowWriter;
import dev.shortlist.rows.StoredRows;
import dev.shortlist.workspace.Folder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stores the rejects of one piece, and counts them by reason. A piece with none gets no file. */
final class RejectWriter implements AutoCloseable {
    static final List<Field> FIELDS = Stream.of("key", "field", "reason", "value")
            .map(name -> new Field(name, Field.Type.TEXT))
            .toList();

    private final Folder folder;
    private final String file;
    private final Map<List<String>, RejectReason> reasons = new LinkedHashMap<>();
    private @Nullable RowWriter writer;

    RejectWriter(Folder folder, String file) {
        this.folder = folder;
        this.file = file;
    }

    void add(@Nullable String key, Reject reject) {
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

    List<RejectReason> reasons() {
        return List.copyOf(reasons.values());
    }

    StoredRows.@Nullable Part part() {
        return writer == null ? null : writer.part();
    }

    @Override
    public void close() {
        if (writer != null) {
            writer.close();
        }
    }
}
