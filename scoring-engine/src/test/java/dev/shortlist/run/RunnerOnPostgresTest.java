package dev.shortlist.run;

import dev.shortlist.jdbc.TestDatabase;
import dev.shortlist.workspace.Workspace;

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
