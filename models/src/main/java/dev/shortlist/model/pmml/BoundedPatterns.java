package dev.shortlist.model.pmml;

import com.google.common.base.Preconditions;
import com.google.common.collect.Iterables;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dmg.pmml.Apply;
import org.dmg.pmml.Constant;
import org.dmg.pmml.TextIndex;
import org.dmg.pmml.TextIndexNormalization;
import org.dmg.pmml.VisitorAction;
import org.jpmml.evaluator.FieldValue;
import org.jpmml.evaluator.FieldValueUtil;
import org.jpmml.evaluator.FunctionRegistry;
import org.jpmml.evaluator.InlineTableUtil;
import org.jpmml.evaluator.RegExUtil;
import org.jpmml.evaluator.TypeInfos;
import org.jpmml.evaluator.functions.BinaryFunction;
import org.jpmml.evaluator.functions.TernaryFunction;
import org.jpmml.model.visitors.AbstractVisitor;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the running time of a model's regular expressions proportional to the length of the text.
 *
 * <p>Java's matcher defines what a pattern means, but it can backtrack for years, as on {@code ^(.*b){25}$}. So the
 * matcher gets a budget of steps. When the budget runs out, {@code matches} and {@code replace} fall back to RE2/J,
 * which takes linear time. JPMML runs the patterns of a {@code TextIndex} itself, so those patterns are tested on
 * repetitive texts when the model is loaded.
 */
final class BoundedPatterns extends AbstractVisitor {
    private static final String PREFIX = "bounded ";
    private static final int STEPS_PER_CHARACTER = 1000;
    private static final int PROBE_LENGTH = 200;
    private static final int MAX_TEXT_LENGTH = 1 << 20;

    /** Limits the product of a pattern's repetition counts. RE2/J expands each counted repetition, so nested repetitions multiply its memory use. */
    private static final int MAX_REPETITIONS = 10_000;

    private static final Pattern COUNT = Pattern.compile("\\{(?:\\d*,)?(\\d+),?}");

    static {
        FunctionRegistry.putFunction(new BinaryFunction(PREFIX + "matches") {
            @Override
            public FieldValue evaluate(FieldValue text, FieldValue pattern) {
                return FieldValueUtil.create(
                        TypeInfos.CATEGORICAL_BOOLEAN,
                        withinBudget(pattern.asString(), text.asString(), Matcher::find)
                                .orElseGet(() -> linear(pattern.asString())
                                        .matcher(text.asString())
                                        .find()));
            }
        });
        FunctionRegistry.putFunction(new TernaryFunction(PREFIX + "replace") {
            @Override
            public FieldValue evaluate(FieldValue text, FieldValue pattern, FieldValue replacement) {
                // PMML escapes a literal dollar sign as $$, whereas Java uses a backslash.
                String escaped = replacement.asString().replace("$$", "\\$");
                String replaced = withinBudget(
                                pattern.asString(), text.asString(), matcher -> matcher.replaceAll(escaped))
                        .orElseGet(() -> linear(pattern.asString())
                                .matcher(text.asString())
                                .replaceAll(escaped));
                Preconditions.checkArgument(
                        replaced.length() <= MAX_TEXT_LENGTH, "replace gives a text of over a million characters");
                return FieldValueUtil.create(TypeInfos.CATEGORICAL_STRING, replaced);
            }
        });
    }

    private final Set<String> tried = new HashSet<>();

    @Override
    public VisitorAction visit(Apply call) {
        if (call.requireFunction().matches("matches|replace")) {
            call.setFunction(PREFIX + call.getFunction());
        } else if (call.requireFunction().endsWith(".SplitFunction")
                && Iterables.getLast(call.getExpressions(), null) instanceof Constant pattern) {
            requireQuick(pattern.getValue());
        }
        return VisitorAction.CONTINUE;
    }

    @Override
    public VisitorAction visit(TextIndex index) {
        Stream.of(index.getWordRE(), index.getWordSeparatorCharacterRE()).forEach(this::requireQuick);
        return VisitorAction.CONTINUE;
    }

    @Override
    public VisitorAction visit(TextIndexNormalization rules) {
        Stream.of(rules.getWordRE(), rules.getWordSeparatorCharacterRE()).forEach(this::requireQuick);
        Optional.ofNullable(InlineTableUtil.getInlineTable(rules)).stream()
                .flatMap(table -> InlineTableUtil.getContent(table).rowMap().values().stream())
                .filter(row -> "true".equalsIgnoreCase(String.valueOf(row.get(rules.getRegexField()))))
                .forEach(row -> requireQuick(row.get(rules.getInField())));
        return VisitorAction.SKIP;
    }

    private void requireQuick(@Nullable Object written) {
        String pattern = Objects.toString(written, "");
        if (tried.add(pattern)
                && Stream.concat(
                                (pattern + "a1 ").chars().distinct().mapToObj(Character::toString),
                                Stream.of(pattern.replaceAll("\\\\.|\\W", "")))
                        .map(unit -> unit.repeat(PROBE_LENGTH / Math.max(1, unit.length()) + 1) + "\n\uffff")
                        .anyMatch(probe -> withinBudget(
                                        pattern,
                                        probe,
                                        matcher -> matcher.results().count())
                                .isEmpty())) {
            throw tooSlow(pattern, "Write it without a repetition inside another, and with few in a row.");
        }
    }

    private static <T> Optional<T> withinBudget(String pattern, String text, Function<Matcher, T> work) {
        try {
            return Optional.of(work.apply(RegExUtil.compile(pattern, null).matcher(new MeteredText(text))));
        } catch (CancellationException | StackOverflowError overBudget) {
            return Optional.empty();
        }
    }

    private static com.google.re2j.Pattern linear(String pattern) {
        String remedy = "Write it without lookaround, backreferences or long counted repetitions.";
        if (COUNT.matcher(pattern)
                        .results()
                        .mapToDouble(count -> Double.parseDouble(count.group(1)) + 1)
                        .reduce(1, (a, b) -> a * b)
                > MAX_REPETITIONS) {
            throw tooSlow(pattern, remedy);
        }
        try {
            return com.google.re2j.Pattern.compile(pattern);
        } catch (com.google.re2j.PatternSyntaxException e) {
            throw tooSlow(pattern, remedy);
        }
    }

    private static ShortlistException tooSlow(String pattern, String remedy) {
        return ShortlistException.invalid(
                "The model's pattern " + Names.quote(pattern) + " takes too long to match. " + remedy);
    }

    /** Stops a matcher that has looked at too many characters. */
    private static final class MeteredText implements CharSequence {
        private final String text;
        private long stepsLeft;

        MeteredText(String text) {
            this.text = text;
            stepsLeft = STEPS_PER_CHARACTER * (text.length() + 100L);
        }

        @Override
        public char charAt(int index) {
            if (stepsLeft-- == 0) {
                throw new CancellationException();
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
