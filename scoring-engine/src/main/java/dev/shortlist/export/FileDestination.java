package dev.shortlist.export;

import com.google.common.base.Throwables;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowSource;
import dev.shortlist.storage.RowWriter;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * A CSV file or Parquet folder that a user asked for. It is written under another name and then renamed, so it appears
 * whole or not at all. The driver writes it, a row at a time, so it may be on the driver's own disk.
 */
public final class FileDestination implements Destination {
    /** Marks a folder as ours, and so as one that may be replaced. */
    private static final String MARKER = "_SHORTLIST";

    private final Folder place;
    private final boolean csv;

    private FileDestination(Folder place, boolean csv) {
        this.place = place;
        this.csv = csv;
    }

    /**
     * Refuses at once what could not be written at the end of a long run.
     *
     * @param inputs the places that sources read
     */
    public static FileDestination at(String location, List<Folder> inputs) {
        Folder place = Folder.at(location);
        place.requireLasting("The output");
        String name = place.name().toLowerCase(Locale.ROOT);
        if (!name.endsWith(".csv") && !name.endsWith(".parquet")) {
            throw ShortlistException.invalid("The output " + Names.quote(place.name())
                    + " must end in .csv, for one file, or in .parquet, for a folder.");
        }
        boolean csv = name.endsWith(".csv");
        if (inputs.stream().anyMatch(input -> holds(input, place) || holds(place, input))) {
            throw ShortlistException.invalid(
                    "The output " + place + " would overwrite, or become part of, the data of a source. Name another.");
        }
        if (place.exists("") && (csv ? place.isDirectory("") : !place.exists(MARKER))) {
            throw ShortlistException.invalid(
                    place + " exists, and Shortlist did not write it. Remove it, or name another.");
        }
        try {
            String probe = "." + UUID.randomUUID() + ".tmp";
            place.parent().write(probe, out -> {});
            place.parent().delete(probe);
        } catch (ShortlistException e) {
            throw ShortlistException.invalid(
                    "The output " + place + " cannot be written ("
                            + Throwables.getRootCause(e).getMessage() + "). Name another.",
                    e);
        }
        return new FileDestination(place, csv);
    }

    private static boolean holds(Folder outer, Folder inner) {
        return (inner.real() + "/").startsWith(outer.real() + "/");
    }

    @Override
    public long write(RowSource rows) {
        Folder parent = place.parent();
        if (csv) {
            AtomicLong guarded = new AtomicLong();
            parent.write(place.name(), out -> guarded.set(Csv.writeInParallel(rows, out)));
            return guarded.get();
        }
        String draft = "." + UUID.randomUUID() + ".tmp";
        try {
            IntStream.range(0, rows.parts()).parallel().forEach(part -> {
                try (RowWriter writer = new RowWriter(
                        parent, String.format(Locale.ROOT, "%s/part-%05d.parquet", draft, part), rows.fields(), 0)) {
                    rows.read(part, writer::write);
                }
            });
            parent.write(draft + "/" + MARKER, out -> {});
            if (place.exists(MARKER)) {
                parent.move(place.name(), draft + ".old");
            }
            parent.move(draft, place.name());
            parent.delete(draft + ".old");
            return 0;
        } finally {
            parent.delete(draft);
        }
    }

    @Override
    public String toString() {
        return place.toString();
    }
}
