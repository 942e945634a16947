package dev.shortlist.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.json.Json;
import dev.shortlist.spark.Spark;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.net.URI;
import java.net.URL;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.jspecify.annotations.Nullable;

/** Files under one path of any Hadoop file system, named by relative paths. It can travel to executors. */
public final class Folder implements Serializable {
    private static final Pattern URL = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]+:/.*");
    private static final int BUFFER = 1 << 16;

    private static final FsPermission OWNERS_FILE = FsPermission.createImmutable((short) 0600);
    private static final FsPermission OWNERS_FOLDER = FsPermission.createImmutable((short) 0700);
    private static final List<String> RENAMING_SCHEMES = List.of("file", "hdfs", "viewfs", "webhdfs", "swebhdfs");

    /**
     * A file that was found.
     *
     * @param tag another value that changes with each write: the file's ETag or, on a local disk, its ctime, which a copy cannot set back
     */
    public record Entry(String path, long bytes, long modified, String tag) implements Serializable {
        /** Returns a value that changes whenever the file is written. */
        public String version() {
            return bytes + " " + modified + " " + tag;
        }
    }

    /** An action on files. */
    public interface Io<T> {
        T run() throws IOException;
    }

    /** An action on files that has no result. */
    public interface IoAction {
        void run() throws IOException;
    }

    private final URI root;
    private final boolean ownerOnly;
    private final HadoopSettings settings;
    private transient @Nullable FileSystem fileSystem;

    private Folder(URI root, boolean ownerOnly, HadoopSettings settings) {
        this.root = root;
        this.ownerOnly = ownerOnly;
        this.settings = settings;
    }

    /** @param location a path or a URL; the empty relative path names the location itself, which may be a file */
    public static Folder at(String location) {
        String absolute = absolute(location, java.nio.file.Path.of(""));
        URI root = (URL.matcher(absolute).matches() ? new Path(absolute) : new Path("file", null, absolute)).toUri();
        return new Folder(
                root, false, root.getScheme().equals("file") ? HadoopSettings.NONE : HadoopSettings.ofDriver());
    }

    /** Returns a URL unchanged, or a path resolved against {@code base}. */
    public static String absolute(String location, java.nio.file.Path base) {
        return URL.matcher(location).matches()
                ? location
                : base.resolve(location).toAbsolutePath().normalize().toString();
    }

    /** Returns the same folder, set to create files and subfolders that only their owner can read. */
    public Folder ownerOnly() {
        return new Folder(root, true, settings);
    }

    public Folder resolve(String relative) {
        return new Folder(path(relative).toUri(), ownerOnly, settings);
    }

    public Folder parent() {
        return new Folder(requireNonNullElse(path("").getParent(), path("")).toUri(), ownerOnly, settings);
    }

    public String name() {
        return path("").getName();
    }

    /** Returns the local path, or empty if the folder is not on the local file system. */
    public Optional<java.nio.file.Path> local() {
        return root.getScheme().equals("file") ? Optional.of(java.nio.file.Path.of(root.getPath())) : Optional.empty();
    }

    /**
     * Throws if the folder is on the driver's own disk in cluster deploy mode, where results would be lost when the job ends.
     *
     * @param role what the folder is used for, as the first words of the message
     */
    public void requireLasting(String role) {
        if (local().isPresent() && Spark.isDeployedOnCluster() && !Boolean.getBoolean("spark.shortlist.sharedDisk")) {
            throw ShortlistException.invalid(
                    role + " " + this
                            + " is on the driver's own disk, which in cluster deploy mode is gone when the job ends. Give a URL on shared storage,"
                            + " such as hdfs:// or s3a://; or, if all machines mount this path, pass --conf spark.shortlist.sharedDisk=true.");
        }
    }

    public URI uri() {
        return root;
    }

    /** The URL of a file, as Spark takes it. */
    public String url(String relative) {
        return path(relative).toString();
    }

    public boolean exists(String relative) {
        return io(relative, () -> fileSystem().exists(path(relative)));
    }

    /** Whether the folder is in an object store such as S3, where a rename is a copy and is not atomic. */
    public boolean isObjectStore() {
        return !RENAMING_SCHEMES.contains(root.getScheme());
    }

    /** Returns the Hadoop configuration, for a library that reads this folder itself. The object is shared and must not be modified. */
    public Configuration hadoopConfiguration() {
        return settings.configuration();
    }

    /** Returns the same folder with symbolic links resolved. */
    public Folder real() {
        return local().map(path -> at(io("", path.toFile()::getCanonicalPath))).orElse(this);
    }

    public boolean isDirectory(String relative) {
        return exists(relative)
                && io(relative, () -> fileSystem().getFileStatus(path(relative)).isDirectory());
    }

    public long size(String relative) {
        return io(relative, () -> fileSystem().getFileStatus(path(relative)).getLen());
    }

    public FSDataInputStream open(String relative) {
        return io(relative, () -> fileSystem().open(path(relative), BUFFER));
    }

    public FSDataOutputStream create(String relative) {
        return io(relative, () -> {
            FileSystem files = fileSystem();
            Path file = path(relative);
            return ownerOnly && local().isEmpty()
                    ? files.create(
                            file,
                            OWNERS_FILE,
                            true,
                            BUFFER,
                            files.getDefaultReplication(file),
                            files.getDefaultBlockSize(file),
                            null)
                    : files.create(file, true, BUFFER);
        });
    }

    public byte[] read(String relative) {
        return io(relative, () -> {
            try (InputStream in = open(relative)) {
                return in.readAllBytes();
            }
        });
    }

    public <T> T readJson(String relative, Class<T> type) {
        return Json.read(new String(read(relative), UTF_8), type);
    }

    public void writeJson(String relative, Object value) {
        write(relative, out -> out.write(Json.write(value).getBytes(UTF_8)));
    }

    /** Writes or replaces a file atomically, so that a reader sees either the whole old file or the whole new file. */
    public void write(String relative, IoConsumer content) {
        Path file = path(relative);
        if (io(relative, () -> fileSystem().hasPathCapability(file, CommonPathCapabilities.ABORTABLE_STREAM))) {
            upload(relative, content);
            return;
        }
        String draft = relative.substring(0, relative.lastIndexOf('/') + 1) + "." + UUID.randomUUID() + ".tmp";
        try {
            run(relative, () -> {
                try (FSDataOutputStream out = create(draft)) {
                    content.accept(out);
                    sync(out);
                }
                rename(path(draft), file);
            });
        } finally {
            delete(draft);
        }
    }

    /** Writes to an object store. Closing the stream publishes the object, so a failed upload is aborted instead. */
    private void upload(String relative, IoConsumer content) {
        run(relative, () -> {
            FSDataOutputStream out = create(relative);
            try {
                content.accept(CloseShieldOutputStream.wrap(out));
            } catch (Throwable e) {
                out.abort();
                throw e;
            }
            out.close();
        });
    }

    /** What writes a file's content. */
    public interface IoConsumer {
        void accept(OutputStream out) throws IOException;
    }

    /** Flushes written data to disk with hsync, where the stream supports it, so that the data survives a power cut. */
    public static void sync(FSDataOutputStream out) throws IOException {
        if (out.hasCapability(StreamCapabilities.HSYNC)) {
            out.hsync();
        }
    }

    /** Renames, replacing a file at the target. */
    public void move(String from, String to) {
        move(from, this, to);
    }

    /** Moves a file to another folder. An object store receives an upload; any other target must be on the same file system. */
    public void move(String from, Folder target, String to) {
        if (target.isObjectStore()) {
            target.write(to, out -> copy(from, out));
            delete(from);
            return;
        }
        target.run(to, () -> {
            if (!root.getScheme().equals(target.root.getScheme())
                    || !Objects.equals(root.getAuthority(), target.root.getAuthority())) {
                throw new IOException("it is on another file system");
            }
            rename(path(from), target.path(to));
        });
    }

    private void rename(Path from, Path to) throws IOException {
        FileSystem files = fileSystem();
        if (files instanceof DistributedFileSystem hdfs) {
            hdfs.rename(from, to, Options.Rename.OVERWRITE);
        } else if (!files.rename(from, to)
                && !(files.exists(from) && files.delete(to, false) && files.rename(from, to))) {
            throw new IOException("it cannot be replaced");
        }
    }

    public void copy(String relative, OutputStream out) throws IOException {
        try (InputStream in = open(relative)) {
            in.transferTo(out);
        }
    }

    public void makeDirectory(String relative) {
        io(
                relative,
                () -> ownerOnly
                        ? fileSystem().mkdirs(path(relative), OWNERS_FOLDER)
                        : fileSystem().mkdirs(path(relative)));
    }

    public void delete(String relative) {
        io(relative, () -> fileSystem().delete(path(relative), true));
    }

    /** The names in a folder; none if there is no such folder. */
    public List<String> names(String relative) {
        if (!exists(relative)) {
            return List.of();
        }
        FileStatus[] children = io(relative, () -> fileSystem().listStatus(path(relative)));
        return Arrays.stream(children)
                .map(child -> child.getPath().getName())
                .sorted()
                .toList();
    }

    /** The data files at or under this folder's path, in order, without those whose names start with a dot or an underscore. */
    public Stream<Entry> dataFiles() {
        return dataFiles("", io("", () -> fileSystem().getFileStatus(path(""))));
    }

    /** Lists every file under a folder, including hidden files, with paths relative to this folder. Files deleted during the listing are skipped. */
    public List<Entry> allFiles(String relative) {
        return io(relative, () -> {
            List<Entry> files = new ArrayList<>();
            try {
                for (FileStatus child : fileSystem().listStatus(path(relative))) {
                    String name = relative + "/" + child.getPath().getName();
                    files.addAll(
                            child.isDirectory()
                                    ? allFiles(name)
                                    : List.of(new Entry(name, child.getLen(), child.getModificationTime(), "")));
                }
            } catch (FileNotFoundException e) {
                return List.of();
            }
            return files;
        });
    }

    public long modified(String relative) {
        return io(relative, () -> fileSystem().getFileStatus(path(relative)).getModificationTime());
    }

    private Stream<Entry> dataFiles(String relative, FileStatus status) {
        if (!status.isDirectory()) {
            return Stream.of(
                    new Entry(relative, status.getLen(), status.getModificationTime(), tagOf(relative, status)));
        }
        return Arrays.stream(io(relative, () -> fileSystem().listStatus(status.getPath())))
                .filter(child -> !child.getPath().getName().matches("\\..*|_[^=]*"))
                .sorted(Comparator.comparing(child -> child.getPath().getName()))
                .flatMap(child -> dataFiles(
                        (relative.isEmpty() ? "" : relative + "/")
                                + child.getPath().getName(),
                        child));
    }

    private String tagOf(String relative, FileStatus status) {
        return status instanceof EtagSource object
                ? String.valueOf(object.getEtag())
                : local().map(path -> io(
                                relative,
                                () -> java.nio.file.Files.getAttribute(path.resolve(relative), "unix:ctime")
                                        .toString()))
                        .orElse("");
    }

    /** Runs an action on a file, and names that file if it fails. */
    public <T> T io(String relative, Io<T> action) {
        try {
            return action.run();
        } catch (IOException | FSError e) {
            String detail = String.valueOf(Throwables.getRootCause(e).getMessage());
            throw ShortlistException.failed(
                    Message.of("Cannot use ")
                            .thenServerDetail(resolve(relative) + ": " + detail)
                            .then(ShortlistException.remedyFor(detail)),
                    e);
        }
    }

    /** As {@link #io}, for an action with no result. */
    public void run(String relative, IoAction action) {
        io(relative, () -> {
            action.run();
            return true;
        });
    }

    private Path path(String relative) {
        return relative.isEmpty() ? new Path(root) : new Path(new Path(root), new Path(null, null, relative));
    }

    private synchronized FileSystem fileSystem() throws IOException {
        if (fileSystem == null) {
            fileSystem = local().isPresent() ? new LocalDisk(ownerOnly) : settings.fileSystem(root);
        }
        return fileSystem;
    }

    @Override
    public String toString() {
        return local().map(Object::toString).orElseGet(() -> url(""));
    }
}
