package dev.shortlist.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.shortlist.text.TextFormat;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Matches the text cells of one column to the categories of one model input, and caches the matches. Not thread-safe. */
final class Categories {
    private static final int MAX_REMEMBERED = 1 << 15;
    private static final int MAX_PROBES = 8;
    private static final int LONGEST_REMEMBERED = 200;

    /** @param text the category's text, or null for a missing value */
    record Category(@Nullable String text, double code, boolean known) {}

    /** A cache entry. The length with the first and last 8 bytes identifies a text of up to 16 bytes, so only longer texts compare all bytes. */
    private record Seen(long head, long tail, int length, byte[] bytes, Category category) {}

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long[] FIRST_BYTES = LongStream.rangeClosed(0, Long.BYTES)
            .map(count -> count == 0 ? 0 : -1L >>> (Long.SIZE - Byte.SIZE * count))
            .toArray();

    private static final Category MISSING = new Category(null, Double.NaN, false);

    private final Input input;
    private final TextFormat format;
    private final ToDoubleFunction<String> codes;
    private final Map<String, Category> byText = new HashMap<>();
    private @Nullable Map<String, List<String>> spellings;
    private @Nullable Seen[] byBytes = new Seen[512];
    private int seenCount;

    Categories(Input input, TextFormat format, ToDoubleFunction<String> codes) {
        this.input = input;
        this.format = format;
        this.codes = codes;
    }

    Category of(String text) {
        Category category = byText.get(text);
        if (category == null) {
            category = match(text);
            if (byText.size() < MAX_REMEMBERED && text.length() <= LONGEST_REMEMBERED) {
                byText.put(text, category);
            }
        }
        return category;
    }

    /** Returns the category for a boolean, in whichever spelling the model uses, such as TRUE, yes or 1. */
    Category of(boolean flag) {
        List<String> spelled = input.knownValues().stream()
                .filter(known -> Objects.equals(TextFormat.flag(known.strip()), flag))
                .toList();
        return of(spelled.size() == 1 ? spelled.get(0) : Boolean.toString(flag));
    }

    /** Looks up UTF-8 text. Reads 8 bytes at a time, because the exit of a byte-by-byte loop would be a mispredicted branch. */
    Category of(byte[] bytes, int offset, int length) {
        if (bytes.length - offset < Long.BYTES) {
            return of(Arrays.copyOfRange(bytes, offset, offset + Long.BYTES), 0, length);
        }
        int beyond = (length - Long.BYTES) & ~((length - Long.BYTES) >> 31);
        long mask = FIRST_BYTES[length - beyond];
        long head = (long) WORDS.get(bytes, offset) & mask;
        long tail = (long) WORDS.get(bytes, offset + beyond) & mask;
        int hash = (int) ((head * 0x9e3779b97f4a7c15L + tail + length) * 0xbf58476d1ce4e5b9L >>> 40);
        for (int probe = 0; probe < MAX_PROBES; probe++) {
            int slot = (hash + probe) & (byBytes.length - 1);
            Seen seen = byBytes[slot];
            if (seen == null) {
                return remember(slot, head, tail, Arrays.copyOfRange(bytes, offset, offset + length));
            }
            if (seen.head == head
                    && seen.tail == tail
                    && seen.length == length
                    && (length <= 2 * Long.BYTES
                            || Arrays.equals(seen.bytes, 0, length, bytes, offset, offset + length))) {
                return seen.category;
            }
        }
        return of(new String(bytes, offset, length, UTF_8));
    }

    private Category remember(int slot, long head, long tail, byte[] bytes) {
        Category category = of(new String(bytes, UTF_8));
        if (seenCount < MAX_REMEMBERED && bytes.length <= LONGEST_REMEMBERED) {
            byBytes[slot] = new Seen(head, tail, bytes.length, bytes, category);
            // Keep the hash table sparse, because each collision costs a mispredicted branch.
            if (++seenCount > byBytes.length / 16 && byBytes.length < 4 * MAX_REMEMBERED) {
                byBytes = new Seen[4 * byBytes.length];
                seenCount = 0;
            }
        }
        return category;
    }

    private Category match(String text) {
        if (spellings == null) {
            spellings = input.knownValues().stream().collect(Collectors.groupingBy(this::spelling));
        }
        List<String> alike = spellings.getOrDefault(spelling(text), List.of());
        if (alike.contains(text) || alike.size() == 1) {
            String known = alike.contains(text) ? text : alike.get(0);
            return new Category(known, codes.applyAsDouble(known), true);
        }
        // A training set writes true and false as 1 and 0, so a model that is trained on one knows only those.
        if (spellings.keySet().equals(Set.of("0", "1")) && spelling(text).matches("true|false")) {
            return match(spelling(text).equals("true") ? "1" : "0");
        }
        boolean missing = format.missing().contains(text.strip())
                || (text.isBlank() && !format.missing().isEmpty());
        return missing ? MISSING : new Category(text, codes.applyAsDouble(text), false);
    }

    /**
     * Normalises a category for matching: strips padding, and turns TRUE into true and 1.0 into 1. Other letter case is
     * ignored only if the model lists all the valid values, because otherwise "a" may be a separate category from "A"
     * that the model never tests.
     */
    private String spelling(String text) {
        String plain = Results.plain(text);
        boolean respelled = plain.equals("true")
                || plain.equals("false")
                || plain.length() < text.strip().length();
        return respelled || !input.validValues().isEmpty() ? plain : text.strip();
    }
}
