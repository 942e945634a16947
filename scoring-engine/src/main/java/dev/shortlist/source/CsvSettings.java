package dev.shortlist.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.json.Fields;
import java.io.Serializable;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** A source's settings for the layout of its CSV files or spreadsheets. An omitted setting is detected, except the encoding, which defaults to UTF-8. */
public record CsvSettings(
        @JsonProperty("separator") @Nullable String separator,
        @JsonProperty("encoding") @Nullable String encoding,
        @JsonProperty("header_row") @Nullable Integer headerRow,
        @JsonProperty("sheet") @Nullable String sheet)
        implements Serializable {
    public static final int LAST_HEADER_ROW = 1000;
    public static final CsvSettings UNSTATED = new CsvSettings(null, null, null, null);

    static CsvSettings read(Fields fields) {
        return new CsvSettings(
                fields.parsed("separator", CsvSettings::separator),
                fields.checked("encoding", CsvSettings::charset),
                fields.integer("header_row", 1, LAST_HEADER_ROW),
                fields.text("sheet"));
    }

    public Charset charset() {
        return encoding == null ? UTF_8 : charset(encoding);
    }

    public static String separator(String text) {
        String separator = text.equalsIgnoreCase("tab") || text.equals("\\t") ? "\t" : text;
        if (separator.length() != 1 || "\"\r\n".contains(separator)) {
            throw ShortlistException.invalid(Names.quote(text) + " cannot separate cells. Give one character, or tab.");
        }
        return separator;
    }

    public static Charset charset(String name) {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw ShortlistException.invalid(
                    Names.quote(name) + " is not a known encoding. Try windows-1252 or UTF-16.", e);
        }
    }

    /** Returns these settings, with the separator and the encoding taken from {@code other} where they are unset. */
    public CsvSettings or(CsvSettings other) {
        return new CsvSettings(
                separator != null ? separator : other.separator,
                encoding != null ? encoding : other.encoding,
                headerRow,
                sheet);
    }
}
