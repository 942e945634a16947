package dev.shortlist.workspace;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Hadoop's local file system without its checksum files, and without starting a chmod process for each file. */
final class LocalDisk extends RawLocalFileSystem {
    private final boolean ownerOnly;

    LocalDisk(boolean ownerOnly) throws IOException {
        this.ownerOnly = ownerOnly;
        initialize(URI.create("file:///"), new Configuration(false));
    }

    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
        if (ownerOnly) {
            Workspace.restrict(pathToFile(path).toPath());
        }
    }

    /** Hadoop falls back on copying, which is not atomic. */
    @Override
    public boolean rename(Path from, Path to) throws IOException {
        Files.move(pathToFile(from).toPath(), pathToFile(to).toPath(), StandardCopyOption.ATOMIC_MOVE);
        return true;
    }
}
