package dev.shortlist.erasure;

import dev.shortlist.Message;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes erased keys out of text. */
public record ErasedText(ErasedKeys keys) {
    public static final String MARK = "(erased)";

    private static final Pattern LITERAL = Pattern.compile("(?<=')[^'\\n]{1,200}+(?=')");
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_@+-]++(?:\\.[\\p{L}\\p{N}_@+-]++)*+");

    /** Matches words of 4 or more characters with a digit or an at sign. Other words are too common to identify a customer. */
    private static final Pattern DISTINCTIVE = Pattern.compile("(?=.*[\\d@]).{4,}");

    /** Masks erased keys in text that a user wrote, such as a filter or a reason. */
    public String fromProse(String text) {
        return replace(WORD, replace(LITERAL, text, literal -> true), DISTINCTIVE.asMatchPredicate());
    }

    /** Masks erased keys, however short, in the label of a key range. */
    public String fromLabel(String label) {
        return replace(WORD, replace(LITERAL, label, literal -> true), word -> true);
    }

    /** Masks every customer value in an error message, since a message can quote a value without the key that it belongs to. */
    public static Message withoutValues(Message message) {
        return new Message(message.parts().stream()
                .map(part -> switch (part.needs()) {
                    case EVERYONE -> part;
                    case CUSTOMER_DATA -> new Message.Part(MARK, part.needs());
                    case SERVER -> new Message.Part(part.text().replaceAll("\"[^\"]*\"|'[^']*'", MARK), part.needs());
                })
                .toList());
    }

    private String replace(Pattern pattern, String text, Predicate<String> counts) {
        return pattern.matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        counts.test(found.group()) && keys.contains(found.group()) ? MARK : found.group()));
    }
}
