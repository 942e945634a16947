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

    /** @param base the folder against which a relative location is resolved */
    public static SourceDefinition read(Fields fields, Path base) {
        return read(fields, Origin.read(fields, base));
    }

    public static SourceDefinition readUpload(Fields fields, String file) {
        return read(fields, new Origin.Upload(file, fields.isSet("unscored")));
    }

    private static SourceDefinition read(Fields fields, Origin origin) {
        Changes changes = origin instanceof Origin.Upload ? null : fields.object("changes", Changes::read);
        if (changes != null
                && changes.hasFeed()
                && (fields.node("key") == null || !JdbcUrls.isOne(String.valueOf(fields.text("location"))))) {
            fields.problem("changes.updated and changes.log need a database source with a key. Changes to files are"
                    + " detected without them.");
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

    /** Returns the path of the uploaded file in the workspace, or null if the source is not an upload. */
    public @Nullable String upload() {
        return origin instanceof Origin.Upload upload ? upload.file() : null;
    }

    /** Returns true if the source is a file that was uploaded as "not for scoring", such as purchases or opt-outs, whose keys may repeat or be blank. */
    public boolean meantUnscored() {
        return origin instanceof Origin.Upload upload && upload.unscored();
    }

    /** Whether both definitions have the same key column and entity, and so assign a row to the same customer. */
    public boolean identifiesAlike(SourceDefinition other) {
        return Objects.equals(key, other.key) && entity.equals(other.entity);
    }

    /** Returns the table names in the source's Spark SQL query, in lower case. Each may be the name of another source. */
    Set<String> inputNames() {
        return origin instanceof Origin.Query query ? query.tables() : Set.of();
    }

    /** Returns a copy with the paths, hosts and SQL removed. */
    public SourceDefinition withoutOrigin() {
        return new SourceDefinition(
                upload() != null ? origin : new Origin.Withheld(), key, entity, columns, csv, values, null);
    }

    /** Returns the JDBC URL, or null if the source is not a database. */
    public @Nullable String jdbcUrl() {
        return origin instanceof Origin.Jdbc database ? database.url() : null;
    }

    /** Returns a copy with {@code change} applied to the JDBC URL. A source that is not a database is returned unchanged. */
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
