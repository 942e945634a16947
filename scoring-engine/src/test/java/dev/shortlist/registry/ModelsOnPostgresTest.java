package dev.shortlist.registry;

import dev.shortlist.catalog.Workspace;
import dev.shortlist.source.jdbc.TestDatabase;

class ModelsOnPostgresTest extends ModelsTest {
    @Override
    protected Workspace.Address address() {
        TestDatabase database = TestDatabase.create("postgres", directory);
        database.execute("create table runs (someone_elses integer)");
        return new Workspace.Address(super.address().folder(), database.catalogUrl());
    }
}
