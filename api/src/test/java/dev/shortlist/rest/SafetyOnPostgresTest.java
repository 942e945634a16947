package dev.shortlist.rest;

import dev.shortlist.source.jdbc.TestDatabase;

class SafetyOnPostgresTest extends SafetyTest {
    @Override
    String catalog() {
        return TestDatabase.create("postgres", directory).catalogUrl();
    }
}
