package dev.shortlist.campaign.measure;

import com.google.common.primitives.Doubles;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Cells;
import dev.shortlist.text.TextFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.DatetimeType;
import org.jspecify.annotations.Nullable;

/** Finds the column of a source of outcomes that holds each outcome's date. */
final class OutcomeDates {
    private static final int SAMPLED_ROWS = 1000;

    private OutcomeDates() {}

    /** @param named the column that the user named, if any */
    static String require(Table table, @Nullable String named) {
        return find(table, named).orElseThrow(() -> unknown(table));
    }

    /** Returns empty if the outcomes have no dates, and throws if several columns could hold them. */
    static Optional<String> find(Table table, @Nullable String named) {
        if (named != null) {
            return Optional.of(table.column(named));
        }
        List<String> found = Names.matches("date", table.columns());
        if (found.isEmpty()) {
            List<String> written = writtenAsDates(table);
            found = table.columns().stream()
                    .filter(column -> table.type(column) instanceof DatetimeType
                            || column.matches("(?i)(.*[ _.-])?date([ _.-].*)?")
                            || written.contains(column))
                    .toList();
        }
        if (found.size() > 1) {
            throw unknown(table);
        }
        return found.stream().findFirst();
    }

    /** Returns the columns whose first values are mostly written as dates, like a CSV file's column "bought_at". */
    private static List<String> writtenAsDates(Table table) {
        List<String> columns = table.columns().stream()
                .filter(column -> !column.equals(table.key()))
                .toList();
        List<Cells> rows = Cells.first(
                table.rows()
                        .select(Stream.concat(columns.stream().map(table::asText), Stream.of(table.readError()))
                                .toArray(Column[]::new)),
                SAMPLED_ROWS);
        return IntStream.range(0, columns.size())
                .filter(at -> {
                    TextFormat format = table.format(columns.get(at));
                    List<String> cells = rows.stream()
                            .filter(row -> !row.isNull(at))
                            .map(row -> row.getString(at).strip())
                            .filter(cell -> !format.isAbsent(cell))
                            .toList();
                    return 2
                                    * cells.stream()
                                            .filter(cell -> isDate(cell, format))
                                            .count()
                            > cells.size();
                })
                .mapToObj(columns::get)
                .toList();
    }

    /** A plain number counts only if it reads like 20260601, because an amount could otherwise pass for a spreadsheet's count of days. */
    private static boolean isDate(String cell, TextFormat format) {
        return (Doubles.tryParse(cell) == null || cell.matches("(19|20)\\d{6}")) && format.time(cell) != null;
    }

    private static ShortlistException unknown(Table table) {
        return ShortlistException.invalid(
                Message.of("Say which column of " + table.title() + " holds each outcome's date: ")
                        .then(Remedy.option("date_column"))
                        .then(". Its columns are: " + Names.list(table.columns()) + "."));
    }
}
