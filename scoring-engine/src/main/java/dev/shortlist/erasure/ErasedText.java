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

    /** Shorter numbers, and plain words, are all over any text, and tell nothing of a customer. */
    private static final Pattern DISTINCTIVE = Pattern.compile("(?=.*[\\d@]).{4,}");

    /** From what a user wrote, such as a filter or a reason. */
    public String fromProse(String text) {
        return replace(WORD, replace(LITERAL, text, literal -> true), DISTINCTIVE.asMatchPredicate());
    }

    /** From the name of a range of keys. */
    public String fromLabel(String label) {
        return replace(WORD, replace(LITERAL, label, literal -> true), word -> true);
    }

    /** A failure can quote a value without its key, so all that it quotes of any customer goes. */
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
