package dev.shortlist.rest;

import dev.shortlist.source.jdbc.TestDatabase;

class AuditOnPostgresTest extends AuditTest {
    @Override
    String catalog() {
        return TestDatabase.create("postgres", directory).catalogUrl();
    }
}
