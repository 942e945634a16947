package dev.shortlist.ranking;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.rows.Field;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Spark;
import dev.shortlist.text.Names;
import java.util.Locale;
import java.util.regex.Pattern;
import net.jpountz.xxhash.XXHash64;
import net.jpountz.xxhash.XXHashFactory;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * A key's text and hash, which decide the order of ties and who is held out. Changing either would change every list.
 *
 * <p>The text is plain digits for whole numbers, and otherwise as it is, without surrounding spaces. The hash is XXH64 of the text's UTF-8 bytes.
 */
public final class Keys {
    /** The seed of the hash that breaks ties between equal scores. Lower hashes, as signed numbers, rank first. */
    public static final long TIE_SEED = 0x53484f52544c4953L;

    private static final XXHash64 XXH64 = XXHashFactory.fastestJavaInstance().hash64();
    private static final int LONGEST_NUMBER = 20;

    private static final CharMatcher PADDING =
            CharMatcher.whitespace().or(CharMatcher.anyOf("\u200b\ufeff")).precomputed();
    private static final CharMatcher ZERO = CharMatcher.is('0');

    private final byte[] digits = new byte[LONGEST_NUMBER];

    public static long hash(byte[] text, int offset, int length, long seed) {
        return XXH64.hash(text, offset, length, seed);
    }

    public static long hash(UTF8String text, long seed) {
        return hash(text.getBytes(), 0, text.numBytes(), seed);
    }

    public static long hash(String text, long seed) {
        byte[] bytes = text.getBytes(UTF_8);
        return hash(bytes, 0, bytes.length, seed);
    }

    /** The hash of a whole number's text. For one thread. */
    public long hash(long number, long seed) {
        int at = digits.length;
        long rest = number;
        do {
            digits[--at] = (byte) ('0' + Math.abs(rest % 10));
            rest /= 10;
        } while (rest != 0);
        if (number < 0) {
            digits[--at] = '-';
        }
        return hash(digits, at, digits.length - at, seed);
    }

    /** The hash of the key in a row's first cell, which is a long if {@code type} says so and otherwise text. For one thread. */
    public long hash(InternalRow row, Field.Type type, long seed) {
        return type == Field.Type.INTEGER ? hash(row.getLong(0), seed) : hash(row.getUTF8String(0), seed);
    }

    /** A key without what other tools do to one: letter case, leading zeros, a trailing ".0" and a leading apostrophe. */
    public static String loose(String key) {
        String text = PADDING.trimFrom(key);
        text = text.startsWith("'") ? text.substring(1) : text;
        String withoutZeros = ZERO.trimTrailingFrom(text);
        text = withoutZeros.endsWith(".") && withoutZeros.length() < text.length()
                ? withoutZeros.substring(0, withoutZeros.length() - 1)
                : text;
        text = ZERO.trimLeadingFrom(text);
        return text.isEmpty() ? "0" : text.toLowerCase(Locale.ROOT);
    }

    /** A table's column as a key: a long if it holds whole numbers that fit one, else its text; null where it is blank. */
    public static Column of(Table table, String name) {
        Column column = Spark.column(name);
        DataType type = table.type(name);
        if (type instanceof DoubleType
                || type instanceof FloatType
                || !(type instanceof AtomicType)
                || type instanceof BinaryType) {
            throw ShortlistException.invalid(
                    "The key " + Names.quote(name) + " of " + table.title() + " is of type " + type.simpleString()
                            + ", which has no exact text to tell customers apart by. Use a column of whole numbers or text.");
        }
        if (Field.of(name, type).type() == Field.Type.INTEGER
                || (type instanceof DecimalType whole && whole.scale() == 0 && whole.precision() <= 18)) {
            return column.cast(DataTypes.LongType);
        }
        Column text = functions.trim(column.cast(DataTypes.StringType));
        if (type instanceof DecimalType) {
            return functions.regexp_replace(text, "\\.0+$", "");
        }
        Column blank = text.equalTo("");
        Column exact = functions
                .when(
                        functions.substring(text, 2, 1).isin(".", ",", "E", "e"),
                        functions
                                .udf(new RefuseRounded(name, table.title()), DataTypes.StringType)
                                .apply(text))
                .otherwise(text);
        return functions.when(
                functions.not(
                        table.cells().contains(name)
                                ? blank.or(text.isin(table.format().missing().toArray()))
                                : blank),
                exact);
    }

    /** A spreadsheet saves a long number as 1.23457E+11, and nothing can tell whose key that was. */
    private record RefuseRounded(String column, String title) implements UDF1<String, String> {
        private static final Pattern ROUNDED = Pattern.compile("\\d([.,]\\d+[Ee]\\+?|[Ee]\\+)\\d+");

        @Override
        public String call(String key) {
            if (ROUNDED.matcher(key).matches()) {
                throw ShortlistException.invalid(
                        Message.of("The key " + Names.quote(column) + " of " + title + " holds ")
                                .thenValue(key)
                                .then(
                                        ", a number that a spreadsheet has rounded, so it can match nobody. Save the file again with that column as text."));
            }
            return key;
        }
    }
}
