package dev.shortlist.source;

import static dev.shortlist.Texts.formatted;
import static java.util.stream.Collectors.joining;

import dev.shortlist.FieldPath;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.spark.Spark;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/**
 * The result of reading a whole upload, which reports at upload time the problems that would fail a run.
 *
 * @param unreadable the rows that a run would reject whatever its model
 */
public record UploadCheck(List<String> columns, long rows, long unreadable) {
    private static final int EXAMPLES = 3;

    public static UploadCheck of(Table table) {

        // A cell is converted to its stated type only if its column is read.
        Stream<Column> typed = table.columns().stream()
                .filter(name -> !table.cells().contains(name))
                .map(name -> functions.count(Spark.column(name)));
        Stream<Column> errors = Stream.of(functions.count(table.readError()), functions.min(table.readError()));
        Column[] others = Stream.concat(errors, typed).toArray(Column[]::new);
        Row found = table.rows().agg(functions.count(functions.lit(1)), others).first();
        UploadCheck check = new UploadCheck(table.columns(), found.getLong(0), found.getLong(1));
        if (2 * check.unreadable > check.rows) {
            throw ShortlistException.invalid(Message.of(formatted(
                            "Of the file's %,d rows, %,d cannot be read, such as: ", check.rows, check.unreadable))
                    .then(ReadError.toReject(found.getString(2)).toString(), Message.Clearance.CUSTOMER_DATA)
                    .then(". Check that the file is a table, and check its separator, header row and column types."));
        }
        return check;
    }

    /** Refuses what no run could score: a file with no rows, or with a key that is blank or repeated. */
    public void requireOneRowForEachKey(Table table) {
        if (rows == 0 || (columns.size() == 1 && Table.ROW_NUMBER.equals(table.key()))) {
            throw unlessMeant(
                    Message.of(
                            rows == 0
                                    ? "The file has a header and no rows."
                                    : "The file has one column and no key, so it may be no table. If that column is the key, name it."));
        }
        String key = table.requireKey();
        if (key.equals(Table.ROW_NUMBER)) {
            return;
        }
        Column count = functions.col("count");
        List<Row> faults = table.rows()
                .where(table.readError().isNull())
                .groupBy(KeyColumn.of(table, key).cast(DataTypes.StringType).as("key"))
                .count()
                .where(count.gt(1).or(functions.col("key").isNull()))
                .orderBy("key")
                .takeAsList(EXAMPLES);
        if (!faults.isEmpty()) {
            throw unlessMeant(Message.of("The key " + Names.quote(key) + " does not identify each row: ")
                            .then(
                                    faults.stream().map(UploadCheck::describe).collect(joining(", ")),
                                    Message.Clearance.CUSTOMER_DATA)
                            .then(". Fix the file, or name another key."))
                    .at(FieldPath.DOCUMENT.at("key"), "");
        }
    }

    private static String describe(Row fault) {
        return (fault.isNullAt(0) ? "it is blank" : Names.quote(fault.getString(0)) + " occurs")
                + (fault.getLong(1) == 1 ? " once" : formatted(" %,d times", fault.getLong(1)));
    }

    private static ShortlistException unlessMeant(Message fault) {
        return ShortlistException.invalid(fault.then(" If the file will not be scored, ")
                .then(Remedy.flag("unscored"))
                .then("."));
    }
}
