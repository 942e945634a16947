package dev.shortlist.export;

import static dev.shortlist.Texts.formatted;

import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowSource;
import dev.shortlist.storage.RowWriter;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Writes a list as a folder of Parquet files, which appears whole or not at all. An object store can replace only one
 * file atomically, so on an object store the folder holds a single Parquet file.
 */
record ParquetDestination(Folder place, Folder workspace) implements Destination {
    /** The marker file which shows that Shortlist wrote a folder, and so may replace it. */
    static final String MARKER = "_SHORTLIST";

    @Override
    public Written write(OutgoingList list, Gate gate) {
        ListFile joined = list.joined();
        RowSource rows = joined.rows();
        try (Draft draft = Draft.near(place.parent(), workspace)) {
            Folder drafted = draft.folder().resolve(place.isObjectStore() ? nameOf(0) : "new");
            Written written =
                    Written.ofRows(place.name(), joined, Handover.ofFiles(toString(), List.of(drafted.toString())));
            if (place.isObjectStore()) {
                if (!Set.of(MARKER, nameOf(0)).containsAll(place.names(""))) {
                    throw ShortlistException.invalid(
                            Message.of("The output ")
                                    .thenServerDetail(place)
                                    .then(
                                            " has several files, which an object store cannot replace at once. Remove it, or name another."));
                }
                try (RowWriter writer = new RowWriter(draft.folder(), nameOf(0), rows.fields(), 0)) {
                    rows.forEach(writer::write);
                }
                gate.pass(written, () -> {
                    place.write(MARKER, out -> {});
                    draft.folder().move(nameOf(0), place, nameOf(0));
                });
            } else {
                IntStream.range(0, rows.parts()).parallel().forEach(part -> {
                    try (RowWriter writer = new RowWriter(draft.folder(), "new/" + nameOf(part), rows.fields(), 0)) {
                        rows.read(part, writer::write);
                    }
                });
                draft.folder().write("new/" + MARKER, out -> {});
                gate.pass(written, () -> {
                    if (place.exists(MARKER)) {
                        place.move("", draft.folder(), "old");
                    }
                    draft.folder().move("new", place, "");
                });
            }
            return written;
        }
    }

    private static String nameOf(int part) {
        return formatted("part-%05d.parquet", part);
    }

    @Override
    public String toString() {
        return place.toString();
    }
}
