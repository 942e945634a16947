package dev.shortlist.model;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The columns of the rows that a model is to score.
 *
 * @param title how messages refer to the rows, such as "source customers"
 * @param sqlType returns a column's type as Spark SQL writes it, such as {@code bigint} or {@code decimal(9,2)}
 */
public record Columns(String title, List<String> names, UnaryOperator<String> sqlType) {
    /** Resolves a name that a user typed to a column's exact name. Throws if no column matches, or several do. */
    public static String find(String title, String name, List<String> columns) {
        List<String> found = Names.matches(name, columns);
        if (found.size() > 1) {
            throw ShortlistException.invalid("In " + title + ", " + Names.quote(name) + " could be any of: "
                    + Names.list(found) + ". Write the exact name.");
        }
        if (found.isEmpty()) {
            throw ShortlistException.invalid(
                    "There is no column " + Names.quote(name) + " in " + title + ". " + Names.hint(name, columns));
        }
        return found.get(0);
    }
}
