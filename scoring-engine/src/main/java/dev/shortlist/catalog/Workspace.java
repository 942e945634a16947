package dev.shortlist.catalog;

import dev.shortlist.Problems;
import dev.shortlist.ShortlistException;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.LocalDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Everything that Shortlist stores: a catalog database, and a folder of files that the catalog refers to. */
public record Workspace(Catalog catalog, Folder folder) implements AutoCloseable {
    public static final String LOGS = "logs";

    private static final String CATALOG_FILE = "catalog.db";

    /**
     * Where a workspace is.
     *
     * @param catalog a JDBC URL; null for SQLite in the folder
     */
    public record Address(String folder, @Nullable String catalog) {}

    /** Opens a workspace, and makes it if it is not there. */
    public static Workspace open(Address address) {
        return open(address, Clock.systemUTC());
    }

    public static Workspace open(Address address, Clock clock) {
        Folder folder = prepare(address);
        if (address.catalog == null && folder.local().isEmpty()) {
            throw ShortlistException.invalid(
                    "The workspace " + folder
                            + " is not on a local disk, so it cannot hold a SQLite catalog. Name a PostgreSQL one with --catalog.");
        }
        String url = address.catalog != null
                ? address.catalog
                : Catalog.SQLITE + folder.local().orElseThrow().resolve(CATALOG_FILE);
        return new Workspace(Catalog.open(url, clock), folder);
    }

    public static boolean exists(Address address) {
        return Folder.at(address.folder).exists(address.catalog == null ? CATALOG_FILE : "");
    }

    /** Makes the folder if it is not there, without opening the catalog. */
    public static Folder prepare(Address address) {
        Folder folder = Folder.at(address.folder).ownerOnly();
        Problems problems = new Problems();
        if (Spark.isDeployedOnCluster() && (address.catalog == null || address.catalog.startsWith(Catalog.SQLITE))) {
            problems.add(
                    "In cluster deploy mode a SQLite catalog would vanish with the driver. Name a PostgreSQL one with --catalog.");
        }
        problems.check(() -> folder.requireLasting("The workspace"));
        problems.throwIfAny();
        sqliteFile(address, folder).ifPresent(Workspace::requireLocalMount);
        folder.local()
                .ifPresentOrElse(
                        directory -> create(directory, address.catalog == null), () -> folder.makeDirectory(""));
        return folder;
    }

    private static Optional<Path> sqliteFile(Address address, Folder folder) {
        return address.catalog == null
                ? folder.local().map(directory -> directory.resolve(CATALOG_FILE))
                : Optional.of(address.catalog)
                        .filter(url -> url.startsWith(Catalog.SQLITE))
                        .map(url -> Path.of(url.substring(Catalog.SQLITE.length())));
    }

    /** SQLite's write-ahead log rests on shared memory, so two machines that open it corrupt it. */
    private static void requireLocalMount(Path catalog) {
        LocalDisk.networkMountOf(catalog).ifPresent(type -> {
            throw ShortlistException.invalid(
                    "The SQLite catalog " + catalog + " is on a network mount (" + type
                            + "), where it can be corrupted. Name a PostgreSQL one with --catalog; or, if only this machine uses the workspace, keep the file on its own disk and pass --catalog jdbc:sqlite:FILE.");
        });
    }

    private static void create(Path directory, boolean withCatalog) {
        try {
            if (!Files.isDirectory(directory)) {
                Files.createDirectories(directory);
                LocalDisk.restrict(directory);
            }
            if (withCatalog && directory.resolve(CATALOG_FILE).toFile().createNewFile()) {
                LocalDisk.restrict(directory.resolve(CATALOG_FILE));
            }
        } catch (IOException e) {
            throw ShortlistException.invalid(
                    "The workspace " + directory
                            + " cannot be created, or is not a folder. Name another with --workspace.",
                    e);
        }
    }

    /** Creates the log file and returns its path: in the workspace if the workspace is local, and otherwise in a temporary folder. */
    public static Path logFile(Folder workspace) {
        return workspace.io(LOGS, () -> {
            Path directory = workspace.local().isPresent()
                    ? workspace.local().get().resolve(LOGS)
                    : Files.createTempDirectory("shortlist-logs");
            Path log = directory.resolve("shortlist.log");
            if (!Files.exists(log)) {
                Folder.at(directory.toString())
                        .ownerOnly()
                        .create("shortlist.log")
                        .close();
            }
            return log;
        });
    }

    @Override
    public void close() {
        catalog.close();
    }
}
