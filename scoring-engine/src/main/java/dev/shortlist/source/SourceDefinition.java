package dev.shortlist.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.ShortlistException;
import dev.shortlist.json.Fields;
import dev.shortlist.text.Dates;
import dev.shortlist.text.DecimalMark;
import dev.shortlist.text.Names;
import dev.shortlist.text.TextFormat;
import dev.shortlist.workspace.Folder;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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
        @JsonProperty("types") @Nullable Map<String, String> types)
        implements Serializable {

    /** @param base where a relative location starts */
    public static SourceDefinition read(Fields fields, Path base) {
        String location =
                fields.parsed("location", text -> text.startsWith("jdbc:") ? text : Folder.absolute(text, base));
        SourceDefinition source = read(fields, location, null, fields.text("table"), fields.text("query"), null, null);
        if (fields.node("location") == null && source.table == null && source.query == null) {
            fields.problem("say where its rows are, with location, table or query.");
        }
        return source;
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
        types.forEach((column, type) -> fields.attempt("types." + column + ": ", () -> CellType.parse(type)));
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
                fields.integer("header_row", 1, CsvLayout.SAMPLE_ROWS),
                fields.checked("decimal", SourceDefinition::decimalMark),
                fields.checked("date_format", Dates::check),
                fields.texts("missing"),
                types.isEmpty() ? null : types);
    }

    /** How this source spells values, where it says so; else as {@code otherwise}. */
    public TextFormat textFormat(TextFormat otherwise) {
        return new TextFormat(
                missing == null ? otherwise.missing() : missing,
                decimal == null ? otherwise.decimal() : decimalMark(decimal),
                dateFormat);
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
