package dev.shortlist.rest;

import dev.shortlist.jdbc.TestDatabase;

class SafetyOnPostgresTest extends SafetyTest {
    @Override
    String catalog() {
        return TestDatabase.create("postgres", directory).catalogUrl();
    }
}
