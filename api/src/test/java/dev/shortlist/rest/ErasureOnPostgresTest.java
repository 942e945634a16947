package dev.shortlist.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.source.jdbc.TestDatabase;

class ErasureOnPostgresTest extends ErasureTest {
    private TestDatabase database;

    @Override
    String catalog() {
        database = TestDatabase.create("postgres", directory);
        return database.catalogUrl();
    }

    @Override
    String catalogText() {
        String text = StoredBytes.ofPostgres(database);
        assertThat(text).contains("erasures/");
        return text;
    }
}
