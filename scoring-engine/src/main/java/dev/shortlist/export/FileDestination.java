package dev.shortlist.export;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.storage.Folder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Files that a user asked for: one by its name, or a folder. Each is made in a temporary folder ({@link Draft}) and
 * then moved, so it appears whole or not at all. The driver writes them, a row at a time, so they may be on the
 * driver's own disk.
 */
public final class FileDestination implements Destination {
    private static final String PARQUET = ".parquet";
    private static final String DELTA = ".delta";
    private static final Pattern EXTENSION = Pattern.compile(".*\\.[A-Za-z]\\w{1,6}");

    private final Folder place;
    private final Folder workspace;

    /** The format that the file name's extension implies. It is null if the destination is a folder, whose files are CSV. */
    private final @Nullable ListFormat named;

    private final List<Folder> inputs;

    private FileDestination(Folder place, Folder workspace, @Nullable ListFormat named, List<Folder> inputs) {
        this.place = place;
        this.workspace = workspace;
        this.named = named;
        this.inputs = inputs;
    }

    /**
     * Returns the destination for a location. Checks now that the location is writable, so that a long run does not
     * fail at its end.
     *
     * @param inputs the files and folders that sources read
     */
    public static Destination at(String location, Folder workspace, List<Folder> inputs) {
        requireKnownKind(location);
        Folder place = Folder.at(location);
        place.requireLasting("The output");
        boolean table = isTable(location);
        ListFormat named = formatOf(location).orElse(null);
        requireApart(place, inputs);
        if (place.exists("")
                && (table ? !place.exists(ParquetDestination.MARKER) : place.isDirectory("") != (named == null))) {
            throw foreign(place);
        }
        Folder outbox = named == null && !table && place.exists("") ? place : place.parent();
        try {
            String probe = "." + UUID.randomUUID() + ".tmp";
            outbox.write(probe, out -> {});
            outbox.delete(probe);
        } catch (ShortlistException e) {
            throw ShortlistException.invalid(about(place, " cannot be written (")
                    .thenServerDetail(String.valueOf(Throwables.getRootCause(e).getMessage()))
                    .then("). Choose another output path."));
        }
        return endsIn(location, DELTA)
                ? new DeltaDestination(place)
                : table
                        ? new ParquetDestination(place, workspace)
                        : new FileDestination(place, workspace, named, inputs);
    }

    /** Rejects a location with an unsupported extension, such as {@code list.txt}. */
    public static void requireKnownKind(String location) {
        if (formatOf(location).isEmpty()
                && !endsIn(location, DELTA)
                && EXTENSION.matcher(location).matches()) {
            throw ShortlistException.invalid(
                    "The output " + Names.quote(location.substring(location.lastIndexOf('/') + 1))
                            + " must end in .csv or .xlsx, for one file, or in .parquet or .delta. For a folder of CSV files with a manifest, end it in /.");
        }
    }

    /** Returns whether a location names a Parquet folder or a Delta table. */
    public static boolean isTable(String location) {
        return endsIn(location, PARQUET) || endsIn(location, DELTA);
    }

    private static Optional<ListFormat> formatOf(String location) {
        return Arrays.stream(ListFormat.values())
                .filter(format -> endsIn(location, format.extension()))
                .findFirst();
    }

    private static boolean endsIn(String location, String extension) {
        return CharMatcher.is('/')
                .trimTrailingFrom(location)
                .toLowerCase(Locale.ROOT)
                .endsWith(extension);
    }

    private static void requireApart(Folder output, List<Folder> inputs) {
        if (inputs.stream().anyMatch(input -> holds(input, output) || holds(output, input))) {
            throw ShortlistException.invalid(
                    about(output, " would overwrite, or become part of, a source's data. Choose another path."));
        }
    }

    private static boolean holds(Folder outer, Folder inner) {
        return (inner.real() + "/").startsWith(outer.real() + "/");
    }

    private static ShortlistException foreign(Folder place) {
        return ShortlistException.invalid(
                about(place, " exists, and Shortlist did not write it. Remove it, or choose another path."));
    }

    private static Message about(Folder place, String complaint) {
        return Message.of("The output ").thenServerDetail(place).then(complaint);
    }

    @Override
    public Written write(OutgoingList list, Gate gate) {
        Folder target = named == null ? place : place.parent();
        Folder outbox = target.exists("") ? target : target.parent();
        String manifest = named == null ? "manifest.json" : stem() + ".manifest.json";
        boolean withManifest = named == null || list.isSplit();
        List<String> replaced = new ArrayList<>(filesOfEarlierList(target, manifest, list.subject()));
        if (named != null && list.isSplit()) {
            // An earlier list that was one file has no manifest. Left in place, that file could be sent again.
            replaced.add(place.name());
        }
        try (Draft draft = Draft.near(outbox, workspace)) {
            List<WrittenFile> files = new ArrayList<>();
            for (ListFile file : list.files()) {
                String name = nameOf(file, list.subject());
                requireApart(target.resolve(name), inputs);
                if (target.isDirectory(name)) {
                    throw ShortlistException.invalid(
                            about(
                                    target.resolve(name),
                                    " is a folder, so the list's file cannot take that name. Move the folder, or name another place."));
                }
                draft.adopt(name, outbox);
                files.add(draft.write(name, file, requireNonNullElse(named, ListFormat.CSV)));
            }
            List<String> names = new ArrayList<>(Lists.transform(files, WrittenFile::file));
            String checksum = files.get(0).sha256();
            if (withManifest) {
                draft.adopt(manifest, outbox);
                String ofManifest = draft.write(manifest, new Manifest(list.subject(), files));
                checksum = list.isSplit() ? ofManifest : checksum;
                names.add(manifest);
            }
            List<String> drafts = names.stream()
                    .map(name -> draft.folder().resolve(name).toString())
                    .toList();
            Written written =
                    new Written(files, checksum, Handover.ofFiles(place + (named == null ? "/" : ""), drafts));
            gate.pass(written, () -> {
                target.makeDirectory("");
                target.delete(manifest);
                replaced.forEach(target::delete);
                names.forEach(name -> draft.folder().move(name, target, name));
            });
            return written;
        }
    }

    /** Returns the previous list's files, which are deleted so that the file of a dropped offer is not sent with the new list. */
    private static List<String> filesOfEarlierList(Folder target, String manifest, Manifest.Subject subject) {
        if (!target.exists(manifest)) {
            return List.of();
        }
        Manifest earlier;
        try {
            earlier = target.readJson(manifest, Manifest.class);
        } catch (IllegalStateException e) {
            throw foreign(target.resolve(manifest));
        }
        if (!subject.name().equals(earlier.subject().name())) {
            throw ShortlistException.invalid(
                    about(
                            target.resolve(manifest),
                            " belongs to another list, which may not have been sent. Remove that list, or name another place."));
        }
        if (subject.date() != null
                && earlier.subject().date() != null
                && earlier.subject().date().isAfter(subject.date())) {
            throw ShortlistException.invalid(about(
                    target.resolve(manifest),
                    " belongs to a later list, which may not have been sent. Name another place."));
        }
        List<String> present = target.names("");
        return earlier.files().stream()
                .map(WrittenFile::file)
                .filter(present::contains)
                .toList();
    }

    private String nameOf(ListFile file, Manifest.Subject subject) {
        if (named == null) {
            return requireNonNullElse(file.name(), subject.name()) + ListFormat.CSV.extension();
        }
        return file.name() == null ? place.name() : stem() + "-" + file.name() + named.extension();
    }

    private String stem() {
        return place.name().substring(0, place.name().lastIndexOf('.'));
    }

    @Override
    public String toString() {
        return place.toString();
    }
}
