package dev.shortlist.source;

import static java.util.stream.Collectors.joining;

import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.spark.KeyBytes;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Field;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FloatType;

/** Turns a column into keys, the same way for every kind of source and for whatever reads one. */
public final class KeyColumn {
    /** Marks a column of doubles of which some were stored as floats. */
    public static final String FROM_FLOAT = "_shortlist_from_float";

    private static final Pattern ROUND_IN_R = Pattern.compile("[1-9]([.]\\d\\d?)?e[+](0[5-9]|1[0-4])");
    private static final Pattern ROUNDED = Pattern.compile("\\d([.,]\\d+[Ee]\\+?|[Ee]\\+)\\d+");

    /** A spreadsheet keeps 15 significant digits of a number, and replaces the rest with zeros. */
    private static final int KEPT_DIGITS = 15;

    /** Six zeros are taken as evidence of rounding, since they occur by chance only once in a million times. */
    private static final int TELLING_ZEROS = 6;

    private static final String INEXACT =
            ", a fraction or a number too long to be exact, so it can match nobody. Store that column as whole numbers or as text.";
    private static final String ROUNDED_BY_SPREADSHEET =
            ", a number that a spreadsheet has rounded, so it can match nobody. Save the file again with that column as text.";

    private KeyColumn() {}

    /** Returns a column as a key: a long if it holds whole numbers that fit in a long, and otherwise text. A blank key is null. */
    public static Column of(Table table, String name) {
        Column column = Spark.column(name);
        DataType type = table.type(name);
        String title = table.title();
        if (Table.isFloating(type)) {
            DataType narrowest =
                    table.rows().schema().apply(name).metadata().contains(FROM_FLOAT) ? DataTypes.FloatType : type;
            Column refusal = Spark.udf(column.cast(DataTypes.StringType), DataTypes.LongType, (String key) -> {
                throw ShortlistException.invalid(holds(key, name, title).then(INEXACT));
            });
            return functions
                    .when(isExactlyWhole(column, narrowest), column.cast(DataTypes.LongType))
                    .when(Table.withoutNaN(column, type).isNotNull(), refusal);
        }
        if (!(type instanceof AtomicType) || type instanceof BinaryType) {
            throw ShortlistException.invalid(
                    "The key " + Names.quote(name) + " of " + title + " is of type " + type.simpleString()
                            + ", which cannot be used to identify customers. Use a column of whole numbers or text.");
        }
        if (Field.of(name, type).type() == Field.Type.INTEGER
                || (type instanceof DecimalType whole && whole.scale() == 0 && whole.precision() <= 18)) {
            return column.cast(DataTypes.LongType);
        }
        Column stored = column.cast(DataTypes.StringType);
        Column text = functions.trim(stored);
        if (type instanceof DecimalType) {
            return functions.regexp_replace(text, "\\.0+$", "");
        }
        Column repaired = Spark.udf(text, DataTypes.StringType, (String key) -> {
            refuseIfRounded(key, name, title);
            return inFull(key);
        });
        Column exact = functions
                .when(KeyBytes.isPlain(stored), stored)
                .when(KeyBytes.isPlain(text), text)
                .when(text.notEqual(""), repaired);
        return table.cells().contains(name)
                ? functions.when(
                        functions.not(text.isin(table.format().missing().toArray())), exact)
                : exact;
    }

    /** Whether a value is a whole number small enough to be exact: below 2^24 for a float, or 2^53 for a double. */
    static Column isExactlyWhole(Column values, DataType type) {
        return functions
                .abs(values)
                .lt(type instanceof FloatType ? 0x1p24 : 0x1p53)
                .and(values.equalTo(functions.rint(values)));
    }

    /** Expands a key that R wrote in scientific notation, such as 1e+05, to 100000. Any other key is returned unchanged. */
    public static String inFull(String key) {
        return key.contains("e+") && ROUND_IN_R.matcher(key).matches() ? new BigDecimal(key).toPlainString() : key;
    }

    /** Throws if a spreadsheet has rounded the key, as in 1.23457E+11, because the original key cannot be recovered. */
    public static void refuseIfRounded(String key, String column, String title) {
        if (ROUNDED.matcher(inFull(key)).matches()) {
            throw ShortlistException.invalid(holds(key, column, title).then(ROUNDED_BY_SPREADSHEET));
        }
    }

    /** Starts an error message about a key's value, as in: The key "id" of source customers holds "1.2E+11". */
    private static Message holds(String key, String column, String title) {
        return Message.of("The key " + Names.quote(column) + " of " + title + " holds ")
                .thenValue(key);
    }

    /** Throws if the sampled keys have only zeros after their 15th digit, which shows that a spreadsheet has rounded them. */
    public static void refuseIfZeroed(List<String> sample, String column, String title) {
        List<String> longKeys = sample.stream()
                .filter(cell -> cell.length() > KEPT_DIGITS && cell.matches("[1-9]\\d+"))
                .toList();
        String lost = longKeys.stream().map(cell -> cell.substring(KEPT_DIGITS)).collect(joining());
        if (lost.length() >= TELLING_ZEROS
                && lost.matches("0+")
                && longKeys.stream().anyMatch(cell -> cell.charAt(KEPT_DIGITS - 1) != '0')) {
            throw ShortlistException.invalid(holds(longKeys.get(0), column, title)
                    .then(ROUNDED_BY_SPREADSHEET)
                    .then(" If the keys really end in zeros, set that column to text in the source's types."));
        }
    }
}
