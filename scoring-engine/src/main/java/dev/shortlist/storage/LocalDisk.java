package dev.shortlist.storage;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Hadoop's local file system without its checksum files, and without starting a chmod process for each file. */
public final class LocalDisk extends RawLocalFileSystem {
    private static final Pattern NETWORK_MOUNT = Pattern.compile(
            "nfs.*|cifs|smb.*|afs|ceph|lustre|gpfs|beegfs|davfs|fuse[.](sshfs|glusterfs|ceph.*|s3fs|gcsfuse|rclone|juicefs|goofys|blobfuse.*|mountpoint.*)");

    private final boolean ownerOnly;

    LocalDisk(boolean ownerOnly) throws IOException {
        this.ownerOnly = ownerOnly;
        initialize(URI.create("file:///"), new Configuration(false));
    }

    /** Returns the file system type, such as nfs, if the file is or would be created on a network mount; otherwise empty. */
    public static Optional<String> networkMountOf(java.nio.file.Path file) {
        java.nio.file.Path present = Stream.iterate(file.toAbsolutePath(), java.nio.file.Path::getParent)
                .filter(Files::exists)
                .findFirst()
                .orElseThrow();
        try {
            return Optional.of(Files.getFileStore(present).type()).filter(NETWORK_MOUNT.asMatchPredicate());
        } catch (IOException unlisted) {
            // In a chroot, the root may be missing from the list of mounts.
            return Optional.empty();
        }
    }

    /** Makes a file or folder readable by its owner alone. */
    public static void restrict(java.nio.file.Path path) throws IOException {
        Files.setPosixFilePermissions(
                path, PosixFilePermissions.fromString(Files.isDirectory(path) ? "rwx------" : "rw-------"));
    }

    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
        if (ownerOnly) {
            restrict(pathToFile(path).toPath());
        }
    }

    /** Renames atomically or fails. Hadoop's own rename falls back on copying, which is not atomic. */
    @Override
    public boolean rename(Path from, Path to) throws IOException {
        Files.move(pathToFile(from).toPath(), pathToFile(to).toPath(), StandardCopyOption.ATOMIC_MOVE);
        return true;
    }
}
