package dev.shortlist.model.compiler;

import dev.shortlist.model.kernel.Absent;
import dev.shortlist.model.kernel.Operation;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jpmml.evaluator.FieldValue;
import org.jspecify.annotations.Nullable;

/** Has JPMML compute an uncompiled derived field (a {@link Delegation}) for a batch. Each thread caches JPMML's answer for each distinct input, unless the hit rate is too low. */
record DelegatedField(Delegation.Operand field, List<Delegation.Leaf> leaves, Scope.Globals globals)
        implements Operation.Factory {
    /** The most JPMML answers that one thread caches, shared among all the derived fields of a model that are left to JPMML. */
    private static final int MOST_REMEMBERED = 1 << 17;

    private static final int LONGEST_REMEMBERED = 200;
    private static final int RECENT_BITS = 9;

    @Override
    public Operation bind(@Nullable Object[][] texts) {
        return new Remembering(texts, MOST_REMEMBERED / globals.delegated().size() / Math.max(1, leaves.size()));
    }

    private double evaluate(@Nullable Object[] values) {
        try {
            FieldValue value = field.value(values);
            return value == null ? Absent.MISSING : globals.vocabulary().lookUp(value.getValue());
        } catch (RuntimeException e) {
            // FAILED rejects the row only if the model goes on to read this field.
            return Absent.FAILED;
        }
    }

    private static boolean isTooLong(@Nullable Object value) {
        return value instanceof String text && text.length() > LONGEST_REMEMBERED;
    }

    private record Recent(long bits, @Nullable Object text, double answer) {}

    private final class Remembering implements Operation {
        private final @Nullable Object[][] texts;
        private final Map<List<@Nullable Object>, Double> answers = new HashMap<>();
        private final @Nullable Recent[] recent = new Recent[1 << RECENT_BITS];
        private int capacity;
        private long hits;

        Remembering(@Nullable Object[][] texts, int capacity) {
            this.texts = texts;
            this.capacity = capacity;
        }

        @Override
        public void apply(double[][] arguments, double[] result, int rows) {
            for (int row = 0; row < rows; row++) {
                result[row] = arguments.length == 1 ? recall(arguments, row) : lookUp(arguments, row);
            }
        }

        /**
         * A fast cache for a field with one argument. A category nearly always arrives as the same String instance, so
         * identity is compared, without boxing.
         */
        @SuppressWarnings("ReferenceEquality")
        private double recall(double[][] arguments, int row) {
            long bits = Double.doubleToRawLongBits(arguments[0][row]);
            Object text = leaves.get(0).text(arguments[0][row], texts, row);
            int slot = (int) ((bits + Objects.hashCode(text)) * 0x9e3779b97f4a7c15L >>> (Long.SIZE - RECENT_BITS));
            Recent last = recent[slot];
            if (last != null && last.bits == bits && last.text == text) {
                hits++;
                return last.answer;
            }
            double answer = lookUp(arguments, row);
            recent[slot] = isTooLong(text) ? null : new Recent(bits, text, answer);
            return answer;
        }

        private double lookUp(double[][] arguments, int row) {
            @Nullable Object[] values = new Object[arguments.length];
            Arrays.setAll(values, leaf -> leaves.get(leaf).read(arguments[leaf][row], texts, row));
            Double known = answers.get(Arrays.asList(values));
            hits += known == null ? 0 : 1;
            return known != null ? known : remember(values, evaluate(values));
        }

        /** Caches an answer. A full cache is cleared, and is also switched off if its hits were fewer than an eighth of its capacity. */
        private double remember(@Nullable Object[] values, double answer) {
            if (answers.size() >= capacity) {
                capacity = hits < capacity / 8 ? 0 : capacity;
                hits = 0;
                answers.clear();
            }
            if (capacity > 0 && Arrays.stream(values).noneMatch(DelegatedField::isTooLong)) {
                answers.put(Arrays.asList(values), answer);
            }
            return answer;
        }
    }
}
