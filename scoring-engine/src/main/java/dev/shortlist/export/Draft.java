package dev.shortlist.export;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import dev.shortlist.ShortlistException;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.slf4j.LoggerFactory;

/**
 * A private folder in which the files of a list are made, so that a process which is killed leaves no part of it in the
 * destination folder (the outbox).
 */
public final class Draft implements AutoCloseable {
    /** The workspace's folder for export files that are still being written. */
    public static final String DIRECTORY = "drafts";

    private static final String PREFIX = ".shortlist-draft-";
    private static final Pattern NAME = Pattern.compile(Pattern.quote(PREFIX) + "(\\d{1,18})-.*");
    private static final Duration ABANDONED = Duration.ofDays(1);

    /** Writes a file's content, and returns how many of its cells got a leading apostrophe to prevent formula injection. */
    interface Content {
        long write(OutputStream out) throws IOException;
    }

    private final Folder folder;

    private Draft(Folder place) {
        String name = PREFIX + System.currentTimeMillis() + "-" + UUID.randomUUID();
        place.ownerOnly().makeDirectory(name);
        // Only the folder is private. Its files get the usual permissions, and keep them when they are moved.
        folder = Folder.at(place.resolve(name).toString());
    }

    static Draft in(Folder workspace) {
        return new Draft(workspace.resolve(DIRECTORY));
    }

    /**
     * Creates a temporary folder on the file system of the destination folder (the outbox), since only there is a move
     * atomic: in the workspace, or else beside the outbox, or as a last resort hidden inside the outbox. For an object
     * store, where uploads are atomic, the workspace is used.
     */
    static Draft near(Folder outbox, Folder workspace) {
        if (outbox.isObjectStore()) {
            return in(workspace);
        }
        for (Folder place : List.of(workspace.resolve(DIRECTORY), outbox.parent())) {
            Draft draft = null;
            try {
                draft = new Draft(place);
                draft.adopt(".probe", outbox);
                sweep(place);
                return draft;
            } catch (ShortlistException e) {
                LoggerFactory.getLogger(Draft.class).debug("A list cannot be drafted in {}", place, e);
                Optional.ofNullable(draft).ifPresent(Draft::close);
            }
        }
        sweep(outbox);
        return new Draft(outbox);
    }

    /** Deletes the temporary export folders that killed processes left in {@code place}. */
    public static void sweep(Folder place) {
        long newest = Instant.now().minus(ABANDONED).toEpochMilli();
        place.names("").stream()
                .map(NAME::matcher)
                .filter(name -> name.matches() && Long.parseLong(name.group(1)) < newest)
                .forEach(name -> place.delete(name.group()));
    }

    /**
     * Creates an empty file in the destination folder and moves it into this temporary folder, so that the file
     * inherits the destination's group and ACL.
     */
    void adopt(String file, Folder outbox) {
        if (outbox.isObjectStore()) {
            return;
        }
        String empty = "." + UUID.randomUUID() + ".tmp";
        try {
            outbox.run(empty, () -> outbox.create(empty).close());
            outbox.move(empty, folder, file);
        } finally {
            outbox.delete(empty);
        }
    }

    Folder folder() {
        return folder;
    }

    WrittenFile write(String name, ListFile file, ListFormat format) {
        return write(
                name,
                file.count(),
                file.seeds(),
                switch (format) {
                    case CSV -> out -> file.csv().writeInParallel(file.rows(), out);
                    case XLSX ->
                        out -> {
                            Xlsx.write(file, out);
                            return 0;
                        };
                    case PARQUET ->
                        out -> {
                            try (RowWriter writer = new RowWriter(
                                    folder, "." + name, file.rows().fields(), 0)) {
                                file.rows().forEach(writer::write);
                            }
                            folder.copy("." + name, out);
                            return 0;
                        };
                });
    }

    /** Writes the manifest, and returns its SHA-256. */
    String write(String name, Manifest manifest) {
        WrittenFile written = write(name, 0, 0, out -> {
            out.write(manifest.bytes());
            return 0;
        });
        return requireNonNull(written.sha256());
    }

    WrittenFile write(String name, long count, long seeds, Content content) {
        return folder.io(name, () -> {
            try (FSDataOutputStream file = folder.create(name)) {
                HashingOutputStream hashed = new HashingOutputStream(Hashing.sha256(), file);
                long guarded = content.write(hashed);
                hashed.flush();
                Folder.sync(file);
                return new WrittenFile(name, count, seeds, hashed.hash().toString(), guarded);
            }
        });
    }

    @Override
    public void close() {
        folder.delete("");
    }
}
