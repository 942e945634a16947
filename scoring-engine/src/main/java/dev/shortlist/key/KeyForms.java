package dev.shortlist.key;

import com.google.common.base.CharMatcher;
import com.google.common.math.LongMath;
import java.io.Serializable;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * The forms that a column's keys have, each with one example. No list of spellings is complete, so a consent feed is also
 * compared with the customers by form: an opt-out of 15 characters can match nobody if every customer's key has 18.
 *
 * <p>A form describes the {@link Keys#loose} key, so a spelling that loose matching understands makes no difference.
 */
public final class KeyForms implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final int ADDRESS = 1;
    private static final int LETTERS = 2;
    private static final int SPACES = 4;
    private static final int PUNCTUATION = 8;

    /** A phone number that starts with a plus, and one that starts with a single zero or a bracket. */
    private static final int INTERNATIONAL = 16;

    private static final int NATIONAL = 32;

    private static final int CHARACTERS = ADDRESS | LETTERS | SPACES | PUNCTUATION;

    /** A form is its marks plus its length times this. Addresses have no length, since theirs always vary. */
    private static final int LENGTH = 64;

    private static final int MAX_LENGTH = 100;

    /** Shorter keys are mostly serial numbers, which may all have one length by chance. */
    private static final int MIN_FIXED_LENGTH = 8;

    private static final int MIN_FIXED_DIGITS = 10;

    private static final CharMatcher NOT_IN_ADDRESS =
            CharMatcher.anyOf(",;:<>()[]\"").precomputed();

    private final Map<Integer, String> examples = new HashMap<>();

    public void add(long key) {
        int digits = LongMath.log10(Math.max(1, Math.abs(key)), RoundingMode.FLOOR) + 1;
        int form = key < 0 ? (digits + 1) * LENGTH + PUNCTUATION : digits * LENGTH;
        if (!examples.containsKey(form)) {
            examples.put(form, Long.toString(key));
        }
    }

    public void add(String key, String loose) {
        int marks = 0;
        for (int i = 0; i < loose.length(); i++) {
            char next = loose.charAt(i);
            marks |= next == '@'
                    ? ADDRESS
                    : next == ' '
                            ? SPACES
                            : Character.isDigit(next) ? 0 : Character.isLetter(next) ? LETTERS : PUNCTUATION;
        }
        int length = loose.length();
        if (marks == 0) {
            marks = key.startsWith("+")
                    ? INTERNATIONAL
                    : key.startsWith("(") || (key.startsWith("0") && !key.startsWith("00")) ? NATIONAL : 0;
        } else {
            // In a key such as a UUID, a leading zero is a character like any other.
            length += Math.max(0, CharMatcher.isNot('0').indexIn(key));
        }
        examples.putIfAbsent(
                (marks & ADDRESS) != 0 ? formOfAddress(loose, marks) : Math.min(length, MAX_LENGTH) * LENGTH + marks,
                key);
    }

    /** Dots and hyphens are part of any address. Only what separates several addresses counts as punctuation. */
    private static int formOfAddress(String loose, int marks) {
        boolean list = loose.indexOf('@') != loose.lastIndexOf('@') || NOT_IN_ADDRESS.matchesAnyOf(loose);
        return (marks & (ADDRESS | SPACES)) | (list ? PUNCTUATION : 0);
    }

    public static KeyForms union(List<KeyForms> parts) {
        KeyForms all = new KeyForms();
        parts.forEach(part -> part.examples.forEach(all.examples::putIfAbsent));
        return all;
    }

    public Optional<String> example() {
        return examples.values().stream().findFirst();
    }

    /** Returns a key whose form is unlike that of all the customers' keys. */
    public Optional<String> foreignTo(KeyForms customers) {
        Set<Integer> known = customers.examples.keySet();
        int inAny = known.stream().reduce(0, (left, right) -> left | right);
        int inAll = known.stream().reduce(-1, (left, right) -> left & right);
        boolean fixedLength = inAny / LENGTH == inAll / LENGTH
                && inAll / LENGTH >= ((inAny & CHARACTERS) == 0 ? MIN_FIXED_DIGITS : MIN_FIXED_LENGTH);
        // Among international phone numbers, another length is either another country or a missing country code.
        IntPredicate lengthMatters = form -> (inAll & INTERNATIONAL) != 0 ? (form & INTERNATIONAL) == 0 : fixedLength;
        return examples.keySet().stream()
                .filter(form -> !known.isEmpty())
                .filter(form -> (((form & ~inAny) | (inAll & ~form)) & CHARACTERS) != 0
                        || (lengthMatters.test(form)
                                && known.stream().noneMatch(other -> other / LENGTH == form / LENGTH))
                        || ((form | inAll) & (INTERNATIONAL | NATIONAL)) == (INTERNATIONAL | NATIONAL))
                .findFirst()
                .map(examples::get);
    }
}
