package dev.shortlist.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.shortlist.spark.XxHash;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * Hashes the {@link Keys#loose} form of keys, and notes their {@link KeyForms}, in one pass over their bytes. Most keys differ from their
 * loose form only by letter case and leading zeros, and no string is made for those. This class is not thread-safe.
 */
public final class KeyScanner {
    private static final int CAPITAL = 1 << 7;
    private static final int DOT = 1 << 8;

    /** Flags a colon, a control character or a byte outside ASCII. A key with one, such as mailto:ann@example.com, always goes through {@link Keys#loose}. */
    private static final int UNUSUAL = 1 << 9;

    private static final int[] MARKS =
            IntStream.range(0, 1 << Byte.SIZE).map(KeyScanner::marksOf).toArray();

    private final KeyForms forms;

    /** The combinations of marks, length and leading zeros that have been passed to {@link #forms}. They decide a plain key's form. */
    private final BitSet noted = new BitSet();

    private byte[] lowerCase = {};

    public KeyScanner(KeyForms forms) {
        this.forms = forms;
    }

    /** Returns a hash that is equal for all spellings of a key, such as 123 and 00123. The key must not be empty. */
    public long scan(byte[] utf8, int from, int to) {
        int marks = 0;
        for (int at = from; at < to; at++) {
            marks |= MARKS[utf8[at] & 0xff];
        }
        int start = from;
        while (start < to && utf8[start] == '0') {
            start++;
        }
        boolean plain = start < to && isPlain(marks, utf8[from], utf8[to - 1]);
        // One number for the count of leading zeros, the length after them, and the marks that KeyForms knows.
        int form = (Math.min(start - from, 127) * 128 + Math.min(to - start, 127)) * CAPITAL + marks % CAPITAL;
        if (!plain || !noted.get(form)) {
            String key = new String(utf8, from, to - from, UTF_8);
            String loose = Keys.loose(key);
            forms.add(key, loose);
            if (plain) {
                noted.set(form);
            }
            return Keys.hash(loose, 0);
        }
        return (marks & CAPITAL) == 0
                ? XxHash.of(utf8, start, to - start, 0)
                : hashInLowerCase(utf8, start, to - start);
    }

    /** Whether a key's loose form is certain to be just the key in lower case without leading zeros. That is not so for ="123", 123.0 or 202-555-0117. */
    private static boolean isPlain(int marks, byte first, byte last) {
        return (marks & UNUSUAL) == 0
                && (first == '-' || isLetterOrDigit(first))
                && isLetterOrDigit(last)
                && (last != '0' || (marks & DOT) == 0)
                && (marks == 0 || first == '-' || (marks & KeyForms.LETTERS) != 0);
    }

    private static boolean isLetterOrDigit(byte character) {
        return (MARKS[character & 0xff] & ~(KeyForms.LETTERS | CAPITAL)) == 0;
    }

    private long hashInLowerCase(byte[] utf8, int from, int length) {
        lowerCase = Bytes.ensureCapacity(lowerCase, length, length);
        for (int i = 0; i < length; i++) {
            lowerCase[i] = (byte) (utf8[from + i] | (MARKS[utf8[from + i]] & CAPITAL) >> 2);
        }
        return XxHash.of(lowerCase, 0, length, 0);
    }

    private static int marksOf(int character) {
        if (character < ' ' || character > '~' || character == ':') {
            return UNUSUAL;
        }
        return KeyForms.marksOf(character)
                | (Character.isUpperCase(character) ? CAPITAL : 0)
                | (character == '.' ? DOT : 0);
    }
}
