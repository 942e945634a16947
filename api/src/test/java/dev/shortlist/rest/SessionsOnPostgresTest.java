package dev.shortlist.rest;

import dev.shortlist.source.jdbc.TestDatabase;

class SessionsOnPostgresTest extends SessionsTest {
    @Override
    String catalog() {
        return TestDatabase.create("postgres", directory).catalogUrl();
    }
}
