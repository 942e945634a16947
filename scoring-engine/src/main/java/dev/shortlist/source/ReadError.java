package dev.shortlist.source;

import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.Reject;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;

/** A reject in the making, as one text column can carry it from a reader or a filter to the scorer. */
public final class ReadError {
    /** The column in which a source's reader reports a row that it could not read. */
    public static final String COLUMN = "_shortlist_read_error";

    private static final String SEPARATOR = "\0";

    private ReadError() {}

    /** The text that a read error starts with; the cell's value follows it. */
    public static String prefix(String field, String reason) {
        return field + SEPARATOR + reason + SEPARATOR;
    }

    /** A column of a table that we read, marked if its reader can fail on a cell and leave it null. */
    public static StructField field(String name, DataType type, boolean mayFail) {
        return DataTypes.createStructField(
                name,
                type,
                true,
                (mayFail ? new MetadataBuilder().putBoolean(COLUMN, true) : new MetadataBuilder())
                        .putBoolean(Table.NEVER_NAN, true)
                        .build());
    }

    /** For a reader that was not asked for its read errors, and so has no way to account for the row. */
    public static ShortlistException inQuery(String place, String readError) {
        return ShortlistException.invalid(Message.of("In ")
                .then(place + ": " + toReject(readError), Message.Clearance.CUSTOMER_DATA)
                .then(". A query cannot set a row aside as a reject, so fix the data."));
    }

    public static Reject toReject(String readError) {
        String[] parts = readError.split(SEPARATOR, 3);
        return new Reject(parts[0], parts[1], parts[2]);
    }
}
