package dev.shortlist.source;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.ShortlistException;
import dev.shortlist.json.Fields;
import dev.shortlist.spark.ParsedSql;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Folder;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where the rows of a source are stored. Each {@link Connector} accepts certain kinds of origin. */
public sealed interface Origin extends Serializable {
    /** A file or a folder of files. */
    record Files(@JsonProperty("location") String location) implements Origin {}

    /**
     * A CSV file that is kept in the workspace.
     *
     * @param unscored whether the uploader said that the file is not for scoring, so that its keys may repeat or be blank
     */
    record Upload(
            @JsonProperty("upload") String file,

            @JsonProperty("unscored") @JsonInclude(JsonInclude.Include.NON_DEFAULT)
            boolean unscored)
            implements Origin {}

    /**
     * A table or a query of a database; with neither, the database is only written to.
     *
     * @param propertiesEnv maps a driver property to the environment variable that holds its value
     */
    record Jdbc(
            @JsonProperty("location") String url,
            @JsonProperty("table") @Nullable String table,
            @JsonProperty("query") @Nullable String query,
            @JsonProperty("password_env") @Nullable String passwordEnv,
            @JsonProperty("connections") @Nullable Integer connections,
            @JsonProperty("properties_env") @Nullable Map<String, String> propertiesEnv)
            implements Origin {
        Jdbc with(String otherUrl, @Nullable String otherQuery) {
            return new Jdbc(otherUrl, table, otherQuery, passwordEnv, connections, propertiesEnv);
        }
    }

    /** A table of Spark's own catalog. */
    record CatalogTable(@JsonProperty("table") String table) implements Origin {}

    /** Spark SQL over other sources and the tables of Spark's catalog. */
    record Query(@JsonProperty("query") String sql) implements Origin {
        /** Returns the names of the tables that the query reads, in lower case. */
        Set<String> tables() {
            try {
                return ParsedSql.tablesIn(sql);
            } catch (Exception e) {
                String reason = Spark.explain(e).getMessage().strip();
                throw ShortlistException.invalid(
                        "It is not one query in Spark SQL. " + reason + " Put a name with a hyphen in `backticks`.", e);
            }
        }
    }

    /** A placeholder for the origin, shown to users who may not see the real location. It is never stored. */
    @JsonInclude
    record Withheld() implements Origin {}

    /** Creates the kind of origin that the given JSON keys imply. For example, {@code query} without {@code location} is a Spark SQL query. */
    @JsonCreator
    static Origin of(
            @JsonProperty("location") @Nullable String location,
            @JsonProperty("upload") @Nullable String upload,
            @JsonProperty("unscored") boolean unscored,
            @JsonProperty("table") @Nullable String table,
            @JsonProperty("query") @Nullable String query,
            @JsonProperty("password_env") @Nullable String passwordEnv,
            @JsonProperty("connections") @Nullable Integer connections,
            @JsonProperty("properties_env") @Nullable Map<String, String> propertiesEnv) {
        if (upload != null) {
            return new Upload(upload, unscored);
        } else if (location != null) {
            return JdbcUrls.isOne(location)
                    ? new Jdbc(location, table, query, passwordEnv, connections, propertiesEnv)
                    : new Files(location);
        }
        return query != null ? new Query(query) : new CatalogTable(requireNonNullElse(table, ""));
    }

    /** @param base the folder against which a relative location is resolved */
    static Origin read(Fields fields, Path base) {
        String location = fields.parsed(
                "location", text -> JdbcUrls.isOne(text) ? JdbcUrls.checked(text, base) : Folder.absolute(text, base));
        boolean located = fields.node("location") != null;
        boolean database = located && JdbcUrls.isOne(String.valueOf(fields.text("location")));
        String table = fields.text("table");
        String query = located ? fields.text("query") : fields.checked("query", sql -> new Query(sql).tables());
        String passwordEnv = fields.checked("password_env", JdbcUrls::variableName);
        Map<String, String> propertiesEnv = fields.textsByName("properties_env");
        propertiesEnv.forEach(
                (property, name) -> fields.attempt("properties_env." + property, () -> JdbcUrls.variableName(name)));
        Integer connections = fields.integer("connections", 1, 1000);
        if (!located && table == null && fields.node("query") == null) {
            fields.problem("say where its rows are, with location, table or query.");
        } else if (table != null && query != null) {
            fields.problem("give a table or a query, not both.");
        } else if (!database
                && (passwordEnv != null
                        || !propertiesEnv.isEmpty()
                        || connections != null
                        || (located && (table != null || query != null)))) {
            fields.problem("the location must be a JDBC URL, which starts with jdbc:, if it is given with table,"
                    + " query, password_env, properties_env or connections.");
        }
        return of(
                location,
                null,
                false,
                table,
                query,
                passwordEnv,
                connections,
                propertiesEnv.isEmpty() ? null : propertiesEnv);
    }
}
