package dev.shortlist.engine;

import com.google.common.base.Suppliers;
import dev.shortlist.catalog.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A workspace that is set up once for each JVM and then copied, which is quicker than setting up one for each test. */
public final class WorkspaceTemplate {
    /** A workspace whose catalog has been migrated and holds nothing. */
    public static final WorkspaceTemplate EMPTY =
            new WorkspaceTemplate(address -> Workspace.open(address).close());

    private final Supplier<Path> original;

    /** @param setUp fills the workspace, and closes whatever it opens */
    public WorkspaceTemplate(Consumer<Workspace.Address> setUp) {
        original = Suppliers.memoize(() -> {
            Path folder =
                    Path.of("target", "templates", UUID.randomUUID().toString()).toAbsolutePath();
            setUp.accept(new Workspace.Address(folder.toString(), null));
            return folder;
        });
    }

    public void copyTo(Path folder) {
        copy(original.get(), folder);
    }

    /** Copies a workspace, with its permissions, to a folder that does not exist yet. */
    public static void copy(Path from, Path to) {
        try (Stream<Path> files = Files.walk(from)) {
            Files.createDirectories(to.getParent());
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
