package dev.shortlist.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.shortlist.text.TextFormat;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Matches the texts of one column to the categories of one input, and remembers the answers. For one thread. */
final class Categories {
    private static final int MOST_REMEMBERED = 1 << 15;
    private static final int MOST_PROBES = 8;
    private static final int LONGEST_REMEMBERED = 200;

    /** @param text null for missing */
    record Category(@Nullable String text, double code, boolean known) {}

    private record Seen(byte[] bytes, Category category) {}

    private static final Category MISSING = new Category(null, Double.NaN, false);

    private final Input input;
    private final TextFormat format;
    private final Engine engine;
    private final Map<String, Category> byText = new HashMap<>();
    private @Nullable Map<String, List<String>> spellings;
    private @Nullable Seen[] byBytes = new Seen[64];
    private int seenCount;

    Categories(Input input, TextFormat format, Engine engine) {
        this.input = input;
        this.format = format;
        this.engine = engine;
    }

    Category of(String text) {
        Category category = byText.get(text);
        if (category == null) {
            category = match(text);
            if (byText.size() < MOST_REMEMBERED && text.length() <= LONGEST_REMEMBERED) {
                byText.put(text, category);
            }
        }
        return category;
    }

    /** A flag takes whichever spelling the model uses: TRUE, yes or 1. */
    Category of(boolean flag) {
        List<String> spelled = input.knownValues().stream()
                .filter(known -> Objects.equals(TextFormat.flag(known.strip()), flag))
                .toList();
        return of(spelled.size() == 1 ? spelled.get(0) : Boolean.toString(flag));
    }

    Category of(byte[] bytes, int offset, int length) {
        int hash = length;
        for (int i = 0; i < length; i++) {
            hash = 31 * hash + bytes[offset + i];
        }
        hash = hash * 0x9e3779b9 >>> 15;
        for (int probe = 0; probe < MOST_PROBES; probe++) {
            int slot = (hash + probe) & (byBytes.length - 1);
            Seen seen = byBytes[slot];
            if (seen == null) {
                return remember(slot, Arrays.copyOfRange(bytes, offset, offset + length));
            }
            if (Arrays.equals(seen.bytes, 0, seen.bytes.length, bytes, offset, offset + length)) {
                return seen.category;
            }
        }
        return of(new String(bytes, offset, length, UTF_8));
    }

    private Category remember(int slot, byte[] bytes) {
        Category category = of(new String(bytes, UTF_8));
        if (seenCount < MOST_REMEMBERED && bytes.length <= LONGEST_REMEMBERED) {
            byBytes[slot] = new Seen(bytes, category);
            if (++seenCount > byBytes.length / 4) {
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
            return new Category(known, engine.code(known), true);
        }
        boolean missing = format.missing().contains(text.strip())
                || (text.isBlank() && !format.missing().isEmpty());
        return missing ? MISSING : new Category(text, engine.code(text), false);
    }

    /**
     * What is left of a category when a tool pads it, respells TRUE, or writes 1 as 1.0. Other letter case is ignored only
     * if the model lists all the valid values: otherwise "a" may be a category of its own that the model never tests.
     */
    private String spelling(String text) {
        String plain = Results.plain(text);
        boolean respelled = plain.equals("true")
                || plain.equals("false")
                || plain.length() < text.strip().length();
        return respelled || !input.validValues().isEmpty() ? plain : text.strip();
    }
}
