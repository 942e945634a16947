package dev.shortlist.source.jdbc;

import com.google.common.base.CharMatcher;
import dev.shortlist.source.CellType;
import dev.shortlist.source.TimeColumns;
import dev.shortlist.spark.SparkValues;
import java.io.Serializable;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/**
 * One column of a database table, and how its cells become Spark's values.
 *
 * @param sql its name, quoted
 * @param selection the SQL that gives a value of it in a form that the driver can read, with %s for the value
 * @param converter turns its text into the type that is wanted; null if the driver gives that type
 * @param utf8 whether the driver gives text as UTF-8 bytes
 */
record JdbcColumn(
        String name,
        String sql,
        String selection,
        Kind kind,
        DataType type,
        @Nullable CellType converter,
        boolean utf8,
        TimeAccess time)
        implements Serializable {
    private static final LocalDateTime FIRST_MOMENT = LocalDate.of(1, 1, 1).atStartOfDay();
    private static final LocalDateTime LAST_MOMENT = LocalDate.of(9999, 12, 31).atStartOfDay();

    enum Kind {
        INTEGER(DataTypes.LongType),
        DECIMAL(DataTypes.StringType),
        FLOAT(DataTypes.FloatType),
        DOUBLE(DataTypes.DoubleType),
        BOOLEAN(DataTypes.BooleanType),
        DATE(DataTypes.DateType),
        LOCAL_TIME(DataTypes.TimestampNTZType),
        ZONED_TIME(DataTypes.TimestampType),
        TEXT(DataTypes.StringType),
        /** A CHAR column, whose trailing spaces are removed. */
        PADDED(DataTypes.StringType),
        /** A number with more than 38 digits or no declared scale, which is read as text. */
        DIGITS(DataTypes.StringType),
        /** PostgreSQL's money type, which is read as a double but cannot be compared with a double in SQL. */
        MONEY(DataTypes.DoubleType),
        /** Bytes, read as hexadecimal digits. */
        BINARY(DataTypes.StringType),
        /** Read as the driver prints it. */
        OTHER(DataTypes.StringType),
        /** A boolean stored as a small integer, which can also hold other values such as 2. */
        SMALL_FLAG(DataTypes.BooleanType),
        ANY_AS_INTEGER(DataTypes.LongType),
        ANY_AS_DOUBLE(DataTypes.DoubleType),
        ANY_AS_BOOLEAN(DataTypes.BooleanType),
        ANY_AS_DATE(DataTypes.DateType),
        ANY_AS_TIME(DataTypes.TimestampNTZType),
        ANY_AS_TEXT(DataTypes.StringType);

        @SuppressWarnings("ImmutableEnumChecker") // Spark's types are immutable, and not marked so.
        private final DataType type;

        Kind(DataType type) {
            this.type = type;
        }

        /** Whether a cell can hold something else than the column's type. */
        boolean isLoose() {
            return compareTo(SMALL_FLAG) >= 0;
        }
    }

    /** @param stated the column's type from the source's {@code types} setting, or null */
    static JdbcColumn of(
            Connection connection, Dialect dialect, ResultSetMetaData columns, int index, @Nullable CellType stated)
            throws SQLException {
        Kind kind = dialect.kind(columns, index);
        String name = columns.getColumnLabel(index);
        DataType own = kind == Kind.DECIMAL
                ? DataTypes.createDecimalType(columns.getPrecision(index), columns.getScale(index))
                : kind.type;
        CellType converter = stated != null
                ? (kind == Kind.ZONED_TIME ? stated : stated.local())
                : kind.isLoose() || (own instanceof DatetimeType && dialect.timeAccess() == TimeAccess.TEXT)
                        ? new CellType(own)
                        : null;
        String sql = Dialect.quote(connection, name);
        return new JdbcColumn(
                name,
                sql,
                dialect.selection(columns, index),
                stated == null || kind == Kind.PADDED ? kind : Kind.ANY_AS_TEXT,
                converter != null ? converter.sparkType() : own,
                converter,
                dialect.givesUtf8(),
                dialect.timeAccess());
    }

    /** Returns the hidden text column for a date or timestamp column that is converted from text; see {@link TimeColumns#textOf}. */
    Optional<JdbcColumn> textOfTimes() {
        CellType text = new CellType(DataTypes.StringType);
        return type instanceof DatetimeType && (kind.isLoose() || kind == Kind.PADDED)
                ? Optional.of(new JdbcColumn(
                        TimeColumns.textOf(name), sql, selection, Kind.ANY_AS_TEXT, text.sparkType(), text, utf8, time))
                : Optional.empty();
    }

    String selected() {
        return selected(sql);
    }

    String selected(String value) {
        return selection.formatted(value);
    }

    /** Whether the column is text only for lack of a better type, and so should be compared like a CSV cell. */
    boolean isCell() {
        return type instanceof StringType && (kind == Kind.DIGITS || kind == Kind.ANY_AS_TEXT);
    }

    /** Reads a cell as Spark's internal value. A Java String result is raw text that the converter has yet to convert. */
    @Nullable
    Object read(ResultSet row, int index) throws SQLException {
        return switch (kind) {
            case INTEGER -> unlessNull(row, row.getLong(index));
            case DOUBLE, MONEY -> {
                double number = row.getDouble(index);
                yield Double.isNaN(number) ? null : unlessNull(row, number);
            }
            case FLOAT -> {
                float number = row.getFloat(index);
                yield Float.isNaN(number) ? null : unlessNull(row, number);
            }
            case BOOLEAN -> unlessNull(row, row.getBoolean(index));
            // PostgreSQL's numeric can be NaN, which arrives as a double and is missing.
            case DECIMAL ->
                row.getObject(index) instanceof BigDecimal number
                        ? Decimal.apply(number, ((DecimalType) type).precision(), ((DecimalType) type).scale())
                        : null;
            case DATE -> moment(time.date(row, index));
            case LOCAL_TIME -> moment(time.localTime(row, index));
            case ZONED_TIME -> moment(time.zonedTime(row, index));
            case TEXT -> utf8 ? SparkValues.utf8(row.getBytes(index)) : SparkValues.text(row.getString(index));
            case OTHER -> SparkValues.text(row.getString(index));
            case BINARY -> SparkValues.text(hex(row.getBytes(index)));
            case PADDED -> {
                String text = row.getString(index);
                String bare = text == null ? null : CharMatcher.is(' ').trimTrailingFrom(text);
                yield converter != null ? bare : SparkValues.text(bare);
            }
            case DIGITS -> SparkValues.text(spell(row.getObject(index)));
            case SMALL_FLAG -> unlessNull(row, Integer.toString(row.getInt(index)));
            case ANY_AS_INTEGER, ANY_AS_DOUBLE, ANY_AS_BOOLEAN, ANY_AS_DATE, ANY_AS_TIME, ANY_AS_TEXT -> {
                Object value = row.getObject(index);
                if (kind == Kind.ANY_AS_INTEGER && (value instanceof Integer || value instanceof Long)) {
                    yield ((Number) value).longValue();
                }
                yield kind == Kind.ANY_AS_DOUBLE && value instanceof Double
                        ? value
                        : value instanceof Number
                                ? spell(value)
                                : value instanceof byte[] bytes ? hex(bytes) : row.getString(index);
            }
        };
    }

    private @Nullable Object moment(@Nullable Object read) {
        if (!(read instanceof LocalDateTime moment)) {
            return read;
        }
        return kind == Kind.DATE
                ? (Object) (int) finite(moment).toLocalDate().toEpochDay()
                : (Object) SparkValues.micros(finite(moment).toInstant(ZoneOffset.UTC));
    }

    private static @Nullable Object unlessNull(ResultSet row, Object value) throws SQLException {
        return row.wasNull() ? null : value;
    }

    static @Nullable String hex(byte @Nullable [] bytes) {
        return bytes == null ? null : HexFormat.of().formatHex(bytes);
    }

    private static @Nullable String spell(@Nullable Object number) {
        if (number instanceof Double special && !Double.isFinite(special)) {
            return special.toString();
        }
        return number == null
                ? null
                : new BigDecimal(number.toString()).stripTrailingZeros().toPlainString();
    }

    /** PostgreSQL's infinity becomes the last day that every tool can hold. */
    private static LocalDateTime finite(LocalDateTime moment) {
        return moment.getYear() > 9999 ? LAST_MOMENT : moment.getYear() < 1 ? FIRST_MOMENT : moment;
    }
}
