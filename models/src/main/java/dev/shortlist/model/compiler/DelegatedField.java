package dev.shortlist.model.compiler;

import dev.shortlist.model.kernel.Absent;
import dev.shortlist.model.kernel.Operation;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jpmml.evaluator.FieldValue;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Delegation} over a batch. Each thread asks JPMML once for each distinct input, for as long as that pays. */
record DelegatedField(Delegation.Operand field, List<Delegation.Leaf> leaves, Scope.Globals globals)
        implements Operation.Factory {
    /** For all the delegated fields of a model together. */
    private static final int MOST_REMEMBERED = 1 << 17;

    private static final int LONGEST_REMEMBERED = 200;

    @Override
    public Operation bind(@Nullable Object[][] texts) {
        return new Remembering(texts, MOST_REMEMBERED / globals.delegated().size() / Math.max(1, leaves.size()));
    }

    private double evaluate(@Nullable Object[] values) {
        try {
            FieldValue value = field.value(values);
            return value == null ? Absent.MISSING : globals.vocabulary().lookUp(value.getValue());
        } catch (RuntimeException e) {
            // This rejects the row, if the model reads the field.
            return Absent.FAILED;
        }
    }

    private final class Remembering implements Operation {
        private final @Nullable Object[][] texts;
        private final Map<@Nullable Object, Double> answers = new HashMap<>();
        private int capacity;
        private long hits;

        Remembering(@Nullable Object[][] texts, int capacity) {
            this.texts = texts;
            this.capacity = capacity;
        }

        @Override
        public void apply(double[][] arguments, double[] result, int rows) {
            @Nullable Object[] values = new Object[arguments.length];
            List<@Nullable Object> several = Arrays.asList(values);
            for (int row = 0; row < rows; row++) {
                for (int i = 0; i < values.length; i++) {
                    values[i] = leaves.get(i).read(arguments[i][row], texts, row);
                }
                Double known = answers.get(values.length == 1 ? values[0] : several);
                hits += known == null ? 0 : 1;
                result[row] = known != null ? known : remember(values, evaluate(values));
            }
        }

        /** A memory that fills with few hits is given up, and any other starts afresh. */
        private double remember(@Nullable Object[] values, double answer) {
            if (answers.size() >= capacity) {
                capacity = hits < capacity / 8 ? 0 : capacity;
                hits = 0;
                answers.clear();
            }
            if (capacity > 0
                    && Arrays.stream(values)
                            .noneMatch(value -> value instanceof String text && text.length() > LONGEST_REMEMBERED)) {
                answers.put(values.length == 1 ? values[0] : Arrays.asList(values.clone()), answer);
            }
            return answer;
        }
    }
}
