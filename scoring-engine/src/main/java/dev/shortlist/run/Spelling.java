package dev.shortlist.run;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.rows.Field;
import dev.shortlist.text.DecimalMark;
import dev.shortlist.text.TextFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the source of a run wrote values as text, so that a later filter reads the kept columns as the run's own did.
 *
 * @param cells the kept columns that were cells of a file
 */
public record Spelling(
        @JsonProperty("missing") List<String> missing,
        @JsonProperty("decimal") String decimal,
        @JsonProperty("date_format") @Nullable String dateFormat,
        @JsonProperty("cells") List<String> cells) {
    static Spelling of(Plan plan) {
        TextFormat format = plan.table().format();
        return new Spelling(
                format.missing(),
                switch (format.decimal()) {
                    case POINT -> ".";
                    case COMMA -> ",";
                    case UNSTATED -> "";
                },
                format.dateFormat(),
                plan.fields().stream()
                        .map(Field::name)
                        .filter(plan.table().cells()::contains)
                        .toList());
    }

    public TextFormat format() {
        return new TextFormat(
                missing,
                decimal.isEmpty() ? DecimalMark.UNSTATED : decimal.equals(".") ? DecimalMark.POINT : DecimalMark.COMMA,
                dateFormat);
    }
}
