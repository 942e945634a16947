package dev.shortlist.export;

import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowSource;
import dev.shortlist.storage.RowWriter;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A folder of Parquet files, which appears whole or not at all. */
record ParquetDestination(Folder place, Folder workspace) implements Destination {
    /** Marks a folder as ours, and so as one that may be replaced. */
    static final String MARKER = "_SHORTLIST";

    @Override
    public Written write(OutgoingList list, Consumer<Written> beforeVisible) {
        ListFile joined = list.joined();
        RowSource rows = joined.rows();
        try (Draft draft = Draft.near(place.parent(), workspace)) {
            IntStream.range(0, rows.parts()).parallel().forEach(part -> {
                try (RowWriter writer = new RowWriter(
                        draft.folder(), String.format(Locale.ROOT, "new/part-%05d.parquet", part), rows.fields(), 0)) {
                    rows.read(part, writer::write);
                }
            });
            draft.folder().write("new/" + MARKER, out -> {});
            Written written = Written.ofRows(place.name(), joined);
            beforeVisible.accept(written);
            if (place.exists(MARKER)) {
                place.move("", draft.folder(), "old");
            }
            draft.folder().move("new", place, "");
            return written;
        }
    }

    @Override
    public String toString() {
        return place.toString();
    }
}
