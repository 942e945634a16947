package dev.shortlist.source;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.Names;
import dev.shortlist.Problems;
import dev.shortlist.ShortlistException;
import dev.shortlist.json.Fields;
import dev.shortlist.model.Columns;
import dev.shortlist.text.Dates;
import dev.shortlist.text.DecimalMark;
import dev.shortlist.text.TextFormat;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A source's settings for values written as text: the decimal mark, date format, missing-value markers and column types. */
public record ValueSettings(
        @JsonProperty("decimal") @Nullable String decimal,
        @JsonProperty("date_format") @Nullable String dateFormat,
        @JsonProperty("missing") @Nullable List<String> missing,
        @JsonProperty("types") @Nullable Map<String, String> types)
        implements Serializable {
    static ValueSettings read(Fields fields) {
        Map<String, String> types = fields.textsByName("types");
        types.forEach((column, type) -> fields.attempt("types." + column, () -> CellType.parse(type)));
        return new ValueSettings(
                fields.checked("decimal", ValueSettings::decimalMark),
                fields.checked("date_format", Dates::check),
                fields.texts("missing"),
                types.isEmpty() ? null : types);
    }

    /** Returns the source's text format. An unset decimal mark or list of missing-value markers is taken from {@code otherwise}. */
    public TextFormat textFormat(TextFormat otherwise) {
        return new TextFormat(
                missing == null ? otherwise.missing() : missing,
                decimal == null ? otherwise.decimal() : decimalMark(decimal),
                dateFormat);
    }

    /** Returns the types from the {@code types} setting, keyed by exact column name. */
    public Map<String, CellType> cellTypes(String title, List<String> columnNames) {
        Map<String, CellType> found = new HashMap<>();
        Problems problems = new Problems();
        requireNonNullElse(types, Map.<String, String>of())
                .forEach((name, type) ->
                        problems.check(() -> found.put(Columns.find(title, name, columnNames), CellType.parse(type))));
        problems.throwIfAny();
        return found;
    }

    /** Throws if {@code types} is set. Sources whose columns are already typed, such as Parquet, call this. */
    public void requireNoTypes(String title) {
        if (types != null) {
            throw ShortlistException.invalid(
                    "The types setting is for CSV files and databases, and " + title + " is neither. Remove types.");
        }
    }

    private static DecimalMark decimalMark(String text) {
        return switch (text) {
            case ".", "point" -> DecimalMark.POINT;
            case ",", "comma" -> DecimalMark.COMMA;
            default ->
                throw ShortlistException.invalid(Names.quote(text) + " is not a decimal mark. Give \".\" or \",\".");
        };
    }
}
