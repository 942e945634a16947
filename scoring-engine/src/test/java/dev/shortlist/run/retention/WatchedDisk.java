package dev.shortlist.run.retention;

import java.io.IOException;
import java.net.URI;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** The local disk as {@code watched://}, which tells of each deletion and reading beforehand. */
public final class WatchedDisk extends RawLocalFileSystem {
    static final AtomicReference<Consumer<String>> BEFORE_DELETE = new AtomicReference<>(path -> {});
    public static final AtomicReference<Consumer<String>> BEFORE_OPEN = new AtomicReference<>(path -> {});

    @Override
    public String getScheme() {
        return "watched";
    }

    @Override
    public URI getUri() {
        return URI.create("watched:///");
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
        BEFORE_DELETE.get().accept(path.toString());
        return super.delete(path, recursive);
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
        BEFORE_OPEN.get().accept(path.toString());
        return super.open(path, bufferSize);
    }
}
