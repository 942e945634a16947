package dev.shortlist.source;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.json.Fields;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Where a table is and how to read it. It is stored as one flat document, as users write it.
 *
 * @param columns the only columns that may be used, besides the key; null for all
 */
public record SourceDefinition(
        @JsonUnwrapped Origin origin,
        @JsonProperty("key") @Nullable String key,
        @JsonProperty("entity") String entity,
        @JsonProperty("columns") @Nullable List<String> columns,
        @JsonUnwrapped CsvSettings csv,
        @JsonUnwrapped ValueSettings values,
        @JsonProperty("changes") @Nullable Changes changes)
        implements Serializable {

    /** @param base where a relative location starts */
    public static SourceDefinition read(Fields fields, Path base) {
        return read(fields, Origin.read(fields, base));
    }

    public static SourceDefinition readUpload(Fields fields, String file) {
        return read(fields, new Origin.Upload(file));
    }

    private static SourceDefinition read(Fields fields, Origin origin) {
        Changes changes = origin instanceof Origin.Upload ? null : fields.object("changes", Changes::read);
        if (changes != null
                && changes.hasFeed()
                && (fields.node("key") == null || !JdbcUrls.isOne(String.valueOf(fields.text("location"))))) {
            fields.problem("changes by updated or log need a database and a key. Files need no setting.");
        }
        return new SourceDefinition(
                origin,
                fields.text("key"),
                requireNonNullElse(fields.text("entity"), "customer"),
                fields.texts("columns"),
                CsvSettings.read(fields),
                ValueSettings.read(fields),
                changes);
    }

    /** The workspace's file, if the source is an upload. */
    public @Nullable String upload() {
        return origin instanceof Origin.Upload upload ? upload.file() : null;
    }

    /** Whether both take a row for the same customer. */
    public boolean identifiesAlike(SourceDefinition other) {
        return Objects.equals(key, other.key) && entity.equals(other.entity);
    }

    /** The sources that its query may read, in lower case. */
    Set<String> inputNames() {
        return origin instanceof Origin.Query query ? query.tables() : Set.of();
    }

    /** Without its paths, hosts and SQL. */
    public SourceDefinition withoutOrigin() {
        return new SourceDefinition(
                upload() != null ? origin : new Origin.Withheld(), key, entity, columns, csv, values, null);
    }

    /** Null unless the source is a database. */
    public @Nullable String jdbcUrl() {
        return origin instanceof Origin.Jdbc database ? database.url() : null;
    }

    /** The same with a change to its JDBC URL, if it has one. */
    public SourceDefinition withJdbcUrl(UnaryOperator<String> change) {
        return origin instanceof Origin.Jdbc database
                ? with(database.with(change.apply(database.url()), database.query()))
                : this;
    }

    SourceDefinition with(Origin other) {
        return new SourceDefinition(other, key, entity, columns, csv, values, changes);
    }

    public SourceDefinition with(@Nullable String otherKey, CsvSettings otherCsv) {
        return new SourceDefinition(origin, otherKey, entity, columns, otherCsv, values, changes);
    }
}
