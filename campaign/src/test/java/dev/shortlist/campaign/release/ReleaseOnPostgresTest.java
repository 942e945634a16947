package dev.shortlist.campaign.release;

import dev.shortlist.jdbc.TestDatabase;
import dev.shortlist.workspace.Workspace;

class ReleaseOnPostgresTest extends ReleaseTest {
    @Override
    protected Workspace.Address address() {
        return new Workspace.Address(
                super.address().folder(),
                TestDatabase.create("postgres", directory).catalogUrl());
    }
}
