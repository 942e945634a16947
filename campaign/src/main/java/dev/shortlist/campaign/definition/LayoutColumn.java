package dev.shortlist.campaign.definition;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.Columns;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What fills one column of a {@link Layout}. */
public sealed interface LayoutColumn {

    /**
     * A column of the list, or of a source as it is at export time. It is written {@code email} or {@code crm.address}, with
     * backticks around a name that has a dot.
     *
     * @param source null for a column of the list itself
     */
    record Reference(@Nullable String source, String column) implements LayoutColumn {
        private static final Pattern FORM = Pattern.compile("(?:(?:`([^`]+)`|([^`.]+))\\.)?(?:`([^`]+)`|([^`]+))");

        static Reference parse(String text) {
            Matcher form = FORM.matcher(text.strip());
            if (!form.matches()) {
                throw ShortlistException.invalid(
                        Names.quote(text)
                                + " names no column. Write it like email or crm.address; for fixed text, like {constant: MAIL}.");
            }
            return new Reference(
                    form.group(1) != null ? form.group(1) : form.group(2),
                    requireNonNullElse(form.group(3), form.group(4)));
        }

        /** Returns the list column that this reference names. The name {@code key} also refers to the first column, which is the key. */
        public String among(List<String> columns) {
            if (Names.matches(column, columns).isEmpty()) {
                if (column.equalsIgnoreCase("key")) {
                    return columns.get(0);
                }
                throw ShortlistException.invalid(
                        "The layout names " + Names.quote(column) + ", which the list does not have. "
                                + Names.hint(column, columns)
                                + " Or add it to the segment's keep; or write SOURCE.COLUMN for a source's column,"
                                + " or {constant: TEXT} for fixed text.");
            }
            return Columns.find("the list", column, columns);
        }

        @JsonValue
        @Override
        public String toString() {
            return (source == null ? "" : quoted(source) + ".") + quoted(column);
        }

        private static String quoted(String name) {
            return name.contains(".") ? "`" + name + "`" : name;
        }
    }

    /** The same text in every row. */
    record Constant(@JsonProperty("constant") String constant) implements LayoutColumn {}

    /** @param code the text to write, keyed by the name of an offer, of a test cell, or of both as {@code offer/cell} */
    record Code(@JsonProperty("code") Map<String, String> code) implements LayoutColumn {
        public Optional<String> of(Variant variant) {
            return variant.names().stream()
                    .map(code::get)
                    .filter(Objects::nonNull)
                    .findFirst();
        }
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static LayoutColumn of(String reference) {
        return Reference.parse(reference);
    }

    @JsonCreator(mode = JsonCreator.Mode.PROPERTIES)
    static LayoutColumn of(
            @JsonProperty("constant") @Nullable String constant,
            @JsonProperty("code") @Nullable Map<String, String> code) {
        return code != null ? new Code(code) : new Constant(requireNonNullElse(constant, ""));
    }
}
