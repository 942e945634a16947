package dev.shortlist.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.Names;
import dev.shortlist.Problems;
import dev.shortlist.ShortlistException;
import dev.shortlist.json.Fields;
import dev.shortlist.spark.ParsedSql;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Folder;
import dev.shortlist.text.Dates;
import dev.shortlist.text.DecimalMark;
import dev.shortlist.text.TextFormat;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a table is and how to read it.
 *
 * @param upload the file in the workspace that holds an uploaded CSV
 * @param columns the only columns that may be used, besides the key; null for all
 */
public record SourceDefinition(
        @JsonProperty("location") @Nullable String location,
        @JsonProperty("upload") @Nullable String upload,
        @JsonProperty("table") @Nullable String table,
        @JsonProperty("query") @Nullable String query,
        @JsonProperty("key") @Nullable String key,
        @JsonProperty("entity") String entity,
        @JsonProperty("columns") @Nullable List<String> columns,
        @JsonProperty("password_env") @Nullable String passwordEnv,
        @JsonProperty("connections") @Nullable Integer connections,
        @JsonProperty("separator") @Nullable String separator,
        @JsonProperty("encoding") @Nullable String encoding,
        @JsonProperty("header_row") @Nullable Integer headerRow,
        @JsonProperty("decimal") @Nullable String decimal,
        @JsonProperty("date_format") @Nullable String dateFormat,
        @JsonProperty("missing") @Nullable List<String> missing,
        @JsonProperty("types") @Nullable Map<String, String> types,
        @JsonProperty("changes") @Nullable Changes changes)
        implements Serializable {

    public static final int LAST_HEADER_ROW = 1000;

    /** @param base where a relative location starts */
    public static SourceDefinition read(Fields fields, Path base) {
        String location = fields.parsed(
                "location", text -> JdbcUrls.isOne(text) ? JdbcUrls.checked(text, base) : Folder.absolute(text, base));
        boolean located = fields.node("location") != null;
        boolean database = located && JdbcUrls.isOne(String.valueOf(fields.text("location")));
        String table = fields.text("table");
        String query = located ? fields.text("query") : fields.checked("query", SourceDefinition::tablesIn);
        String passwordEnv = fields.checked("password_env", name -> {
            if (!name.matches("[A-Za-z_]\\w*")) {
                throw ShortlistException.invalid(
                        "give the name of the environment variable that holds the password, not the password.");
            }
        });
        Integer connections = fields.integer("connections", 1, 1000);
        if (!located && table == null && fields.node("query") == null) {
            fields.problem("say where its rows are, with location, table or query.");
        } else if (table != null && query != null) {
            fields.problem("give a table or a query, not both.");
        } else if (!database
                && (passwordEnv != null || connections != null || (located && (table != null || query != null)))) {
            fields.problem("with these keys the location must be a JDBC URL, which starts with jdbc:.");
        }
        return read(fields, location, null, table, query, passwordEnv, connections);
    }

    /** The settings of a CSV file that is kept in the workspace. */
    public static SourceDefinition readUpload(Fields fields, String file) {
        return read(fields, null, file, null, null, null, null);
    }

    private static SourceDefinition read(
            Fields fields,
            @Nullable String location,
            @Nullable String upload,
            @Nullable String table,
            @Nullable String query,
            @Nullable String passwordEnv,
            @Nullable Integer connections) {
        Map<String, String> types = fields.textsByName("types");
        types.forEach((column, type) -> fields.attempt("types." + column, () -> CellType.parse(type)));
        Changes changes = upload != null ? null : fields.object("changes", Changes::read);
        if (changes != null
                && changes.hasFeed()
                && (fields.node("key") == null || !JdbcUrls.isOne(String.valueOf(fields.text("location"))))) {
            fields.problem("changes by updated or log need a database and a key. Files need no setting.");
        }
        return new SourceDefinition(
                location,
                upload,
                table,
                query,
                fields.text("key"),
                requireNonNullElse(fields.text("entity"), "customer"),
                fields.texts("columns"),
                passwordEnv,
                connections,
                fields.parsed("separator", SourceDefinition::separator),
                fields.checked("encoding", SourceDefinition::charset),
                fields.integer("header_row", 1, LAST_HEADER_ROW),
                fields.checked("decimal", SourceDefinition::decimalMark),
                fields.checked("date_format", Dates::check),
                fields.texts("missing"),
                types.isEmpty() ? null : types,
                changes);
    }

    /** How this source spells values, where it says so; else as {@code otherwise}. */
    public TextFormat textFormat(TextFormat otherwise) {
        return new TextFormat(
                missing == null ? otherwise.missing() : missing,
                decimal == null ? otherwise.decimal() : decimalMark(decimal),
                dateFormat);
    }

    public boolean isFiles() {
        return upload != null || (location != null && !isDatabase());
    }

    public boolean isDatabase() {
        return location != null && JdbcUrls.isOne(location);
    }

    /** The stated types, by the columns that they name. */
    public Map<String, CellType> cellTypes(String title, List<String> columnNames) {
        Map<String, CellType> found = new HashMap<>();
        Problems problems = new Problems();
        requireNonNullElse(types, Map.<String, String>of())
                .forEach((name, type) ->
                        problems.check(() -> found.put(Table.column(title, name, columnNames), CellType.parse(type))));
        problems.throwIfAny();
        return found;
    }

    /** For a source whose columns have types of their own. */
    public void requireNoTypes(String title) {
        if (types != null) {
            throw ShortlistException.invalid(
                    "The types setting is for CSV files and databases, and " + title + " is neither. Leave it out.");
        }
    }

    /** The sources that its query may read, in lower case. */
    Set<String> inputNames() {
        return location == null && query != null ? tablesIn(query) : Set.of();
    }

    private static Set<String> tablesIn(String query) {
        try {
            return ParsedSql.tablesIn(query);
        } catch (Exception e) {
            throw ShortlistException.invalid(
                    "It is not one query in Spark SQL. "
                            + Spark.explain(e).getMessage().strip() + " Put a name with a hyphen in `backticks`.",
                    e);
        }
    }

    public Charset charset() {
        return encoding == null ? UTF_8 : charset(encoding);
    }

    private static String separator(String text) {
        String separator = text.equalsIgnoreCase("tab") || text.equals("\\t") ? "\t" : text;
        if (separator.length() != 1 || "\"\r\n".contains(separator)) {
            throw ShortlistException.invalid(Names.quote(text) + " cannot separate cells. Give one character, or tab.");
        }
        return separator;
    }

    private static Charset charset(String name) {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw ShortlistException.invalid(
                    Names.quote(name) + " is no encoding that Java knows. Try windows-1252 or UTF-16.", e);
        }
    }

    private static DecimalMark decimalMark(String text) {
        return switch (text) {
            case ".", "point" -> DecimalMark.POINT;
            case ",", "comma" -> DecimalMark.COMMA;
            default ->
                throw ShortlistException.invalid(Names.quote(text) + " is no decimal mark. Give \".\" or \",\".");
        };
    }
}
