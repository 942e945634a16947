package dev.shortlist.campaign.release;

import dev.shortlist.catalog.Workspace;
import dev.shortlist.source.jdbc.TestDatabase;

class ReleaseOnPostgresTest extends ReleaseTest {
    @Override
    protected Workspace.Address address() {
        return new Workspace.Address(
                super.address().folder(),
                TestDatabase.create("postgres", directory).catalogUrl());
    }
}
