package dev.shortlist.run;

import dev.shortlist.catalog.Workspace;
import dev.shortlist.source.jdbc.TestDatabase;

class RunnerOnPostgresTest extends RunnerTest {
    private Workspace.Address address;

    @Override
    protected Workspace.Address address() {
        address = address != null
                ? address
                : new Workspace.Address(
                        super.address().folder(),
                        TestDatabase.create("postgres", directory).catalogUrl());
        return address;
    }
}
