package dev.shortlist.catalog;

import dev.shortlist.json.Json;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.mapper.ColumnMapper;
import org.jdbi.v3.core.mapper.ColumnMapperFactory;

/** How the catalog's columns are read: an instant from epoch milliseconds, a local time from ISO 8601 text, and a nested record from JSON. */
final class ColumnMappers {
    private ColumnMappers() {}

    static Jdbi addTo(Jdbi jdbi) {
        ColumnMapperFactory records = (type, config) -> type instanceof Class<?> record && record.isRecord()
                ? Optional.of(parsing(text -> Json.read(text, record)))
                : Optional.empty();
        return jdbi.registerColumnMapper(records)
                .registerColumnMapper(Instant.class, parsing(text -> Instant.ofEpochMilli(Long.parseLong(text))))
                .registerColumnMapper(LocalDateTime.class, parsing(LocalDateTime::parse));
    }

    private static <T> ColumnMapper<T> parsing(Function<String, T> parser) {
        return (row, column, context) ->
                Optional.ofNullable(row.getString(column)).map(parser).orElse(null);
    }
}
