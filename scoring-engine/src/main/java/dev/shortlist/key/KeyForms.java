package dev.shortlist.key;

import com.google.common.base.CharMatcher;
import java.io.Serializable;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * The forms (length and kinds of character) that a column's keys have, each with one example. No list of spellings is
 * complete, so a table of consents or opt-outs is also compared with the customers by form: an opt-out of 15 characters
 * can match nobody if every customer's key has 18.
 *
 * <p>A form describes the {@link Keys#loose} key, so a spelling that loose matching understands makes no difference.
 */
public final class KeyForms implements Serializable {

    private static final int ADDRESS = 1;
    static final int LETTERS = 2;
    private static final int SPACES = 4;
    private static final int PUNCTUATION = 8;

    /** The flags for phone numbers: an international number starts with a plus, and a national number with a single zero or a bracket. */
    private static final int INTERNATIONAL = 16;

    private static final int NATIONAL = 32;

    private static final int CHARACTERS = ADDRESS | LETTERS | SPACES | PUNCTUATION;

    /**
     * A key's form (its length and kinds of character) is encoded as its flags plus the key's length times this
     * constant. Email addresses get no length, since their lengths always vary.
     */
    private static final int LENGTH = 64;

    private static final int MAX_LENGTH = 100;

    /** The shortest length that counts as a fixed key length. Shorter keys are mostly serial numbers, which may share a length by chance. */
    private static final int MIN_FIXED_LENGTH = 8;

    private static final int MIN_FIXED_DIGITS = 10;

    /** Flags a character that cannot be inside one email address. This flag is not stored in a key's form. */
    private static final int SEPARATOR = 64;

    private static final CharMatcher NOT_ZERO = CharMatcher.isNot('0');

    /** The keys of {@code examples} as a bit set, so that the test on every row needs no boxing. */
    private final BitSet forms = new BitSet();

    private final Map<Integer, String> examples = new HashMap<>();

    public void add(String key, String loose) {
        int marks = 0;
        for (int i = 0; i < loose.length(); i++) {
            marks |= marksOf(loose.charAt(i));
        }
        if ((marks & ADDRESS) != 0) {
            // Dots and hyphens are part of any address. Only what separates several addresses counts as punctuation.
            put((marks & (ADDRESS | SPACES)) | ((marks & SEPARATOR) == 0 ? 0 : PUNCTUATION), key);
        } else if (marks == 0) {
            boolean national = key.startsWith("(") || (key.startsWith("0") && !key.startsWith("00"));
            put(lengthOf(loose.length()) + (key.startsWith("+") ? INTERNATIONAL : national ? NATIONAL : 0), key);
        } else {
            // In a key such as a UUID, a leading zero is a character like any other.
            put(lengthOf(loose.length() + Math.max(0, NOT_ZERO.indexIn(key))) + (marks & CHARACTERS), key);
        }
    }

    static int marksOf(int character) {
        if (character == '@' || character == ' ') {
            return character == '@' ? ADDRESS : SPACES;
        } else if (Character.isLetterOrDigit(character)) {
            return Character.isDigit(character) ? 0 : LETTERS;
        }
        return PUNCTUATION | (",;:<>()[]\"/|".indexOf(character) < 0 ? 0 : SEPARATOR);
    }

    private static int lengthOf(int characters) {
        return Math.min(characters, MAX_LENGTH) * LENGTH;
    }

    private void put(int form, String example) {
        if (!forms.get(form)) {
            forms.set(form);
            examples.put(form, example);
        }
    }

    public static KeyForms union(List<KeyForms> parts) {
        KeyForms all = new KeyForms();
        parts.forEach(part -> part.examples.forEach(all::put));
        return all;
    }

    public Optional<String> example() {
        return examples.values().stream().findFirst();
    }

    /** Returns an example key whose length or kinds of character do not fit the customers' keys; empty if all keys fit. */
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
