package dev.shortlist.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.shortlist.spark.Spark;
import dev.shortlist.spark.XxHash;
import dev.shortlist.storage.Block;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.DataTypes;

/**
 * A key's text and hash, which decide the order of ties and who is held out. Changing either would change every list.
 *
 * <p>The text is plain digits for whole numbers, and otherwise as it is, without surrounding spaces. The hash is XXH64
 * of the text's UTF-8 bytes.
 */
public final class Keys {
    /** The seed of the hash that breaks ties between equal scores. Lower hashes, as signed numbers, rank first. */
    public static final long TIE_SEED = 0x53484f52544c4953L;

    private static final int MIN_PHONE_DIGITS = 7;
    private static final Pattern SCHEME = Pattern.compile("^(?i:mailto|smtp|tel):\\s*");
    private static final CharMatcher PADDING = CharMatcher.whitespace();
    private static final CharMatcher INVISIBLE =
            CharMatcher.forPredicate(letter -> Character.getType(letter) == Character.FORMAT);
    private static final CharMatcher AROUND_ADDRESS = PADDING.or(CharMatcher.anyOf("'\";,."));
    private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
    private static final CharMatcher IN_PHONE_NUMBER =
            DIGIT.or(PADDING).or(CharMatcher.anyOf("+().-/\u2010\u2011\u2013")).precomputed();
    private static final CharMatcher SPACE = CharMatcher.is(' ');
    private static final CharMatcher ZERO = CharMatcher.is('0');

    private final Block digits = new Block();

    public static long hash(byte[] utf8, long seed) {
        return XxHash.of(utf8, 0, utf8.length, seed);
    }

    public static long hash(String text, long seed) {
        return hash(text.getBytes(UTF_8), seed);
    }

    /** Spreads the bits of a number, and gives no two numbers the same result. This is the last step of SplitMix64. */
    public static long mix(long number) {
        long mixed = (number ^ number >>> 30) * 0xbf58476d1ce4e5b9L;
        mixed = (mixed ^ mixed >>> 27) * 0x94d049bb133111ebL;
        return mixed ^ mixed >>> 31;
    }

    /** Hashes a whole number's decimal text. This is not thread-safe, because it reuses a buffer. */
    public long hash(long number, long seed) {
        digits.truncate(0);
        digits.addDigits(number);
        return XxHash.of(digits.bytes(), 0, digits.size(), seed);
    }

    /** Returns a key's canonical text, which is the key without surrounding spaces. */
    public static String text(String key) {
        return SPACE.trimFrom(key);
    }

    /**
     * Normalizes a key for loose matching by removing the differences that other systems introduce: letter case,
     * leading zeros, a trailing ".0", a leading apostrophe, invisible marks, {@code ="..."}, {@code mailto:}, the
     * display name and punctuation around an email address, and the punctuation and the {@code +} or {@code 00} of a
     * phone number.
     */
    public static String loose(String key) {
        String text = PADDING.trimFrom(isAscii(key) ? key : INVISIBLE.removeFrom(key));
        text = text.startsWith("'") ? text.substring(1) : text;
        if (text.length() > 2 && text.startsWith("=\"") && text.endsWith("\"")) {
            text = PADDING.trimFrom(text.substring(2, text.length() - 1));
        }
        if (text.endsWith(">") && text.indexOf('@', text.lastIndexOf('<')) > 0) {
            text = PADDING.trimFrom(text.substring(text.lastIndexOf('<') + 1, text.length() - 1));
        }
        text = text.indexOf('@') < 0 ? text : AROUND_ADDRESS.trimFrom(text);
        text = text.indexOf(':') < 0 ? text : SCHEME.matcher(text).replaceFirst("");
        String withoutZeros = ZERO.trimTrailingFrom(text);
        if (withoutZeros.endsWith(".") && withoutZeros.length() < text.length() && !isDottedPhoneNumber(text)) {
            text = withoutZeros.substring(0, withoutZeros.length() - 1);
        }
        if (!DIGIT.matchesAllOf(text) && isPhoneNumber(text)) {
            text = DIGIT.retainFrom(text.replace("(0)", ""));
        }
        text = ZERO.trimLeadingFrom(text);
        return text.isEmpty() ? "0" : text.toLowerCase(Locale.ROOT);
    }

    /** Whether the text is all ASCII. It is a plain loop, since this runs for every key of a run and a CharMatcher would make a call for each character. */
    private static boolean isAscii(String text) {
        int bits = 0;
        for (int i = 0; i < text.length(); i++) {
            bits |= text.charAt(i);
        }
        return bits < 0x80;
    }

    /** A negative number is no phone number, so that -1234567 stays apart from 1234567. */
    private static boolean isPhoneNumber(String text) {
        return IN_PHONE_NUMBER.matchesAllOf(text) && !text.startsWith("-") && DIGIT.countIn(text) >= MIN_PHONE_DIGITS;
    }

    /** In 202.555.0000 the zeros are digits of the number, and no decimal places. */
    private static boolean isDottedPhoneNumber(String text) {
        return text.indexOf('.') != text.lastIndexOf('.') && isPhoneNumber(text);
    }

    /** Normalizes each key of a text column for loose matching. */
    public static Column loose(Column keys) {
        return Spark.udf(keys, DataTypes.StringType, (String key) -> key == null ? null : loose(key));
    }
}
