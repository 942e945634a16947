package dev.shortlist.simulation;

import dev.shortlist.catalog.Workspace;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.engine.WorkspaceTemplate;
import dev.shortlist.service.Services;
import dev.shortlist.source.jdbc.TestDatabase;
import dev.shortlist.spark.Spark;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.UUID;
import java.util.function.Supplier;

/** Gives each history a copy of one workspace that has been set up and scored, on SQLite or on PostgreSQL. */
final class RealWorkspaces implements Supplier<Subject> {
    static final Spark SPARK = EngineTest.SPARK;

    private final Path directory;
    private final Path template;
    private final TestDatabase database;

    /** @param catalog {@code sqlite} or {@code postgres} */
    RealWorkspaces(Path directory, String catalog) {
        this.directory = directory;
        template = directory.resolve("template-" + catalog);
        database = catalog.equals("sqlite") ? null : TestDatabase.create(catalog, directory);
        Clock firstDay = Clock.fixed(World.FIRST_DAY.atStartOfDay().toInstant(ZoneOffset.UTC), ZoneOffset.UTC);
        try (Services services = Services.open(address(template, database), SPARK, firstDay)) {
            new Team(services).setUp();
        }
    }

    @Override
    public RealSubject get() {
        Path own = directory.resolve(UUID.randomUUID().toString());
        Path workspace = own.resolve("workspace");
        WorkspaceTemplate.copy(template, workspace);
        TestDatabase copy = database == null ? null : database.copy();
        return new RealSubject(own, address(workspace, copy), copy == null ? () -> {} : copy::drop);
    }

    private static Workspace.Address address(Path folder, TestDatabase database) {
        return new Workspace.Address(folder.toString(), database == null ? null : database.catalogUrl());
    }
}
