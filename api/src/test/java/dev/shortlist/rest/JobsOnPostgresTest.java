package dev.shortlist.rest;

import dev.shortlist.source.jdbc.TestDatabase;

class JobsOnPostgresTest extends JobsTest {
    @Override
    String catalog() {
        return TestDatabase.create("postgres", directory).catalogUrl();
    }
}
