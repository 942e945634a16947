package dev.shortlist.run.store;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.text.DecimalMark;
import dev.shortlist.text.TextFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the source of a run wrote values as text, so that a later filter reads the kept columns as the run's own did.
 *
 * @param cells the kept columns that were cells of a file
 */
public record SourceSpelling(
        @JsonProperty("missing") List<String> missing,
        @JsonProperty("decimal") String decimal,
        @JsonProperty("date_format") @Nullable String dateFormat,
        @JsonProperty("cells") List<String> cells) {
    public static SourceSpelling of(TextFormat format, List<String> cells) {
        return new SourceSpelling(
                format.missing(),
                switch (format.decimal()) {
                    case POINT -> ".";
                    case COMMA -> ",";
                    case UNSTATED -> "";
                },
                format.dateFormat(),
                cells);
    }

    public TextFormat format() {
        return new TextFormat(
                missing,
                decimal.isEmpty() ? DecimalMark.UNSTATED : decimal.equals(".") ? DecimalMark.POINT : DecimalMark.COMMA,
                dateFormat);
    }
}
