package dev.shortlist.model.pmml;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.shortlist.model.Engine;
import dev.shortlist.model.Input;
import dev.shortlist.model.Scorer;
import java.util.List;
import java.util.Map;
import org.jpmml.evaluator.InputField;
import org.jspecify.annotations.Nullable;

/** Scores row by row with JPMML-Evaluator, which defines the right answer. */
public final class ReferenceEngine implements Engine {
    private final Document document;
    private final List<Input> inputs;
    private final List<InputField> fields;
    private final Scorer.Request request;

    public ReferenceEngine(Document document, List<Input> inputs, Scorer.Request request) {
        this.document = document;
        this.inputs = inputs;
        this.request = request;
        Map<String, InputField> byName = Maps.uniqueIndex(document.evaluator().getInputFields(), InputField::getName);
        fields = inputs.stream()
                .map(input -> requireNonNull(byName.get(input.name())))
                .toList();
    }

    @Override
    public double code(int input, String text) {
        return 0;
    }

    @Override
    public Session open(double[][] numbers, @Nullable Object[][] objects, int capacity) {
        return new Rows(numbers, objects, capacity);
    }

    private final class Rows implements Session {
        private final double[][] numbers;
        private final @Nullable Object[][] objects;
        private final int[] invalid;
        private final double[] scores;
        private final @Nullable Object[][] kept;

        Rows(double[][] numbers, @Nullable Object[][] objects, int capacity) {
            this.numbers = numbers;
            this.objects = objects;
            invalid = new int[capacity];
            scores = new double[capacity];
            kept = new Object[request.kept().size()][capacity];
        }

        @Override
        public void evaluate(int rows) {
            for (int row = 0; row < rows; row++) {
                scores[row] = Double.NaN;
                try {
                    evaluateRow(row);
                } catch (RuntimeException e) {
                    if (!Faults.isRowFault(e, document)) {
                        throw Faults.onRealRow(e, document.model());
                    }
                }
            }
        }

        private void evaluateRow(int row) {
            Map<String, Object> arguments = Maps.newHashMapWithExpectedSize(fields.size());
            for (int i = 0; i < fields.size(); i++) {
                invalid[row] = i;
                arguments.put(inputs.get(i).name(), fields.get(i).prepare(argument(i, row)));
            }
            invalid[row] = ALL_VALID;
            Map<String, ?> answer = document.evaluator().evaluate(arguments);
            for (int i = 0; i < kept.length; i++) {
                kept[i][row] = Answers.value(document, answer, request.kept().get(i));
            }
            Object score = Answers.value(document, answer, request.score());
            scores[row] = score instanceof Number number
                    ? number.doubleValue()
                    : score instanceof Boolean flag ? (flag ? 1 : 0) : Double.NaN;
        }

        private @Nullable Object argument(int input, int row) {
            double number = numbers[input][row];
            if (Double.isNaN(number)) {
                return null;
            }
            return switch (inputs.get(input).type()) {
                case INTEGER, FLOAT, DOUBLE, BOOLEAN -> number;
                case TEXT, DATE, DATE_TIME, TIME -> objects[input][row];
            };
        }

        @Override
        public int invalidInput(int row) {
            return invalid[row];
        }

        @Override
        public double score(int row) {
            return scores[row];
        }

        @Override
        public @Nullable Object kept(int index, int row) {
            return kept[index][row];
        }
    }
}
