package dev.shortlist.source;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.Reject;
import dev.shortlist.spark.Spark;
import java.util.HashSet;
import java.util.Set;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** Encodes why a row cannot be read as one string, which a text column carries from a reader or a filter to the scorer. There it becomes a reject. */
public final class ReadError {
    /** The column in which a source's reader reports a row that it could not read. */
    public static final String COLUMN = "_shortlist_read_error";

    private static final String SEPARATOR = "\0";

    private ReadError() {}

    /** The text that a read error starts with; the cell's value follows it. */
    public static String prefix(String field, String reason) {
        return field + SEPARATOR + reason + SEPARATOR;
    }

    /** Returns the prefix of a read error that concerns the whole row and not one field. */
    public static String ofRow(String reason) {
        return prefix("", reason);
    }

    /** Appends {@code next} to a row's earlier read errors. All are kept, because each model that shares a scan may use different columns. */
    public static @Nullable String both(@Nullable String earlier, @Nullable String next) {
        if (next == null) {
            return earlier;
        }
        String[] parts = next.split(SEPARATOR, 3);
        String plain = prefix(parts[0], parts[1]) + parts[2].replace(SEPARATOR, " ");
        return earlier == null ? plain : earlier + SEPARATOR + plain;
    }

    /** Returns each row's first read error that is not about one of {@code columns}, or null if there is no such error. */
    public static Column without(Column errors, Set<String> columns) {
        Set<String> ignored = new HashSet<>(columns);
        Column first = Spark.udf(
                errors, DataTypes.StringType, (String all) -> all == null ? null : firstOutside(ignored, all));
        return functions.when(errors.isNotNull(), first);
    }

    private static @Nullable String firstOutside(Set<String> columns, String errors) {
        return Lists.partition(Splitter.on(SEPARATOR).splitToList(errors), 3).stream()
                .filter(error -> !columns.contains(error.get(0)))
                .map(error -> String.join(SEPARATOR, error))
                .findFirst()
                .orElse(null);
    }

    /** Returns the schema field for a column of one of our own readers. {@code mayFail} marks a column in which an unreadable cell becomes null. */
    public static StructField field(String name, DataType type, boolean mayFail) {
        MetadataBuilder marks = mayFail ? new MetadataBuilder().putBoolean(COLUMN, true) : new MetadataBuilder();
        return new StructField(
                name, type, true, marks.putBoolean(Table.NEVER_NAN, true).build());
    }

    /** Returns the exception for an unreadable row when the job did not select the read error column, and so cannot record a reject. */
    public static ShortlistException inQuery(String place, String readError) {
        return ShortlistException.invalid(Message.of("In ")
                .then(place + ": " + toReject(readError), Message.Clearance.CUSTOMER_DATA)
                .then(". An unreadable row cannot be skipped in a query, so fix the data."));
    }

    /** Converts the first of a row's read errors to a reject. */
    public static Reject toReject(String readError) {
        String[] parts = readError.split(SEPARATOR, 4);
        return new Reject(parts[0].isEmpty() ? "row" : parts[0], parts[1], parts[2]);
    }
}
