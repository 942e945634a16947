package dev.shortlist.model;

import static java.util.stream.Collectors.joining;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rescores single rows with JPMML, and throws Disagreement unless the compiled model's answer is identical, bit for bit. */
final class Witness {
    private final Scorer scorer;
    private final double[][] numbers;
    private final @Nullable Object[][] objects;
    private final Engine.Session reference;

    Witness(Scorer scorer) {
        this.scorer = scorer;
        numbers = new double[scorer.inputs().size()][1];
        objects = new Object[scorer.inputs().size()][1];
        reference = scorer.reference().open(numbers, objects, 1);
    }

    void check(double[][] batchNumbers, @Nullable Object[][] batchObjects, Engine.Session compiled, int row) {
        for (int i = 0; i < numbers.length; i++) {
            numbers[i][0] = batchNumbers[i][row];
            objects[i][0] = batchObjects[i][row];
        }
        reference.evaluate(1);
        String expected = answer(reference, 0);
        String actual = answer(compiled, row);
        if (!expected.equals(actual)) {
            throw new Disagreement("the compiled model gave " + actual + " where JPMML gave " + expected);
        }
    }

    private String answer(Engine.Session session, int row) {
        if (session.invalidInput(row) != Engine.ALL_VALID) {
            return "an invalid "
                    + scorer.inputs().get(session.invalidInput(row)).name();
        }
        if (!Double.isFinite(session.score(row))) {
            return "no score";
        }
        return (session.score(row) + 0.0)
                + IntStream.range(0, scorer.kept().size())
                        .mapToObj(index -> ", " + session.kept(index, row))
                        .collect(joining());
    }
}
