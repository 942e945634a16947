package dev.shortlist.model;

import dev.shortlist.Names;
import dev.shortlist.text.TextFormat;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * A batch of rows to score, for use by one thread. Set every input of rows 0 to n - 1, call {@link #score}, and read
 * the results; then call {@link #clear} before reusing the batch. Each row ends with a finite score or a reject.
 */
public final class Batch {
    private static final int FIRST_CHECKS = 16;
    private static final int ROWS_PER_CHECK = 16_384;

    private final Scorer scorer;
    private final List<Input> inputs;
    private final InputColumn[] columns;
    private final double[][] numbers;
    private final @Nullable Object[][] objects;
    private final @Nullable Reject[] rejects;
    private final Engine.Session session;
    private final @Nullable Reject[] refusals;
    private @Nullable Witness witness;
    private long checks;
    private int rowsSinceCheck;

    Batch(Scorer scorer, List<TextFormat> formats, int capacity) {
        this.scorer = scorer;
        inputs = scorer.inputs();
        numbers = new double[inputs.size()][capacity];
        objects = new Object[inputs.size()][capacity];
        rejects = new Reject[capacity];
        refusals = new Reject[inputs.size()];
        session = scorer.engine().open(numbers, objects, capacity);
        columns = new InputColumn[inputs.size()];
        for (int i = 0; i < columns.length; i++) {
            int input = i;
            ToDoubleFunction<String> codes = text -> scorer.engine().code(input, text);
            columns[i] = new InputColumn(inputs.get(i), formats.get(i), codes, numbers[i], objects[i], this);
        }
    }

    public int capacity() {
        return rejects.length;
    }

    /** The column of the input at this position in {@link Scorer#inputs}. */
    public InputColumn column(int input) {
        return columns[input];
    }

    /** Rejects a row, unless it is rejected already. */
    public void reject(int row, Reject reject) {
        if (rejects[row] == null) {
            rejects[row] = reject;
        }
    }

    /** @throws ShortlistException if the model itself is at fault */
    public void score(int rows) {
        session.evaluate(rows);
        for (int row = 0; row < rows; row++) {
            if (rejects[row] == null) {
                int invalid = session.invalidInput(row);
                if (invalid != Engine.ALL_VALID) {
                    rejects[row] = refusal(invalid, row);
                } else if (!Double.isFinite(session.score(row))) {
                    rejects[row] = unscored(row);
                }
            }
        }
    }

    /** Returns why the row was rejected, or null if the row was scored. */
    public @Nullable Reject rejectOf(int row) {
        return rejects[row];
    }

    public double scoreOf(int row) {
        return session.score(row) + 0.0;
    }

    /** Returns the row's value for the model output that was requested beside the score, at position {@code index} in {@link Scorer#kept}. */
    public @Nullable Object keptOf(int index, int row) {
        return session.kept(index, row);
    }

    /** Returns a row's inputs as text, after conversion to the model's types. A missing input is null. */
    public List<@Nullable String> inputsOf(int row) {
        return Arrays.stream(columns).map(column -> column.text(row)).toList();
    }

    /** Takes one input of a row from another batch of the same scorer. */
    void copy(int input, int row, Batch other, int otherRow) {
        numbers[input][row] = other.numbers[input][otherRow];
        objects[input][row] = other.objects[input][otherRow];
    }

    public void clear() {
        Arrays.fill(rejects, null);
    }

    /**
     * Rescores a row with JPMML to check the compiled model. Does nothing if the scorer already runs on JPMML.
     *
     * @throws Disagreement if the two engines give different answers
     */
    public void verify(int row) {
        if (scorer.isCompiled()) {
            if (witness == null) {
                witness = new Witness(scorer);
            }
            witness.check(numbers, objects, session, row);
        }
    }

    /**
     * Checks a sample of the rows against JPMML: 16 of the first rows that this batch scores, and then one row in every 16,384. Call this after each {@link #score}.
     *
     * @throws Disagreement if the two engines give different answers
     */
    public void verifySample(int rows) {
        if (checks < FIRST_CHECKS) {
            int count = Math.min(rows, FIRST_CHECKS);
            for (int i = 0; i < count; i++) {
                verify(i * rows / count);
            }
            checks += count;
            return;
        }
        rowsSinceCheck += rows;
        if (rowsSinceCheck >= ROWS_PER_CHECK) {
            rowsSinceCheck = 0;
            verify((int) (checks++ % rows));
        }
    }

    private Reject refusal(int index, int row) {
        Input input = inputs.get(index);
        String value = columns[index].text(row);
        if (value == null || input.missingValues().contains(value)) {
            return new Reject(input.name(), "is missing, which the model does not allow", null);
        }
        Reject kind = refusals[index];
        if (kind == null) {
            String reason = !input.validValues().isEmpty()
                    ? "is not one of the model's values (" + Names.list(input.validValues()) + ")"
                    : input.validRange() != null
                            ? "is outside the model's valid range " + input.validRange()
                            : "is a value that the model calls invalid";
            kind = new Reject(input.name(), reason, null);
            refusals[index] = kind;
        }
        return new Reject(kind.field(), kind.reason(), value);
    }

    private Reject unscored(int row) {
        if (Double.isInfinite(session.score(row))) {
            return new Reject(scorer.score().toString(), "is infinite", null);
        }
        for (int i = 0; i < columns.length; i++) {
            if (Double.isNaN(numbers[i][row])) {
                return new Reject(inputs.get(i).name(), "is missing, and the model gave no score", null);
            }
        }
        return new Reject(
                scorer.score().toString(), "is undefined: no rule of the model applies, or its arithmetic fails", null);
    }
}
