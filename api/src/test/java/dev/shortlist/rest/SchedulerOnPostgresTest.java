package dev.shortlist.rest;

import dev.shortlist.source.jdbc.TestDatabase;

class SchedulerOnPostgresTest extends SchedulerTest {
    @Override
    String catalog() {
        return TestDatabase.create("postgres", directory).catalogUrl();
    }
}
