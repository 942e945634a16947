package dev.shortlist.registry;

import dev.shortlist.jdbc.TestDatabase;
import dev.shortlist.workspace.Workspace;

class ModelsOnPostgresTest extends ModelsTest {
    @Override
    protected Workspace.Address address() {
        TestDatabase database = TestDatabase.create("postgres", directory);
        database.execute("create table runs (someone_elses integer)");
        return new Workspace.Address(super.address().folder(), database.catalogUrl());
    }
}
