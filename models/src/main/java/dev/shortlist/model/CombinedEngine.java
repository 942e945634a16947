package dev.shortlist.model;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Scores a batch with several models, and combines their scores with a formula. The inputs are those of each model in order, and then the formula's own columns. */
final class CombinedEngine implements Engine {
    private final List<Engine> parts;
    private final ToDoubleFunction<double[]> formula;

    /** The position of each model's first input. The last element is the position of the formula's first column. */
    private final int[] starts;

    CombinedEngine(List<Scorer> scorers, Function<Scorer, Engine> engine, ToDoubleFunction<double[]> formula) {
        parts = scorers.stream().map(engine).toList();
        this.formula = formula;
        starts = new int[parts.size() + 1];
        for (int part = 0; part < parts.size(); part++) {
            starts[part + 1] = starts[part] + scorers.get(part).inputs().size();
        }
    }

    @Override
    public double code(int input, String text) {
        int part = 0;
        while (starts[part + 1] <= input) {
            part++;
        }
        return parts.get(part).code(input - starts[part], text);
    }

    @Override
    public Session open(double[][] numbers, @Nullable Object[][] objects, int capacity) {
        Session[] sessions = new Session[parts.size()];
        for (int part = 0; part < sessions.length; part++) {
            double[][] ownNumbers = Arrays.copyOfRange(numbers, starts[part], starts[part + 1]);
            @Nullable Object[][] ownObjects = Arrays.copyOfRange(objects, starts[part], starts[part + 1]);
            sessions[part] = parts.get(part).open(ownNumbers, ownObjects, capacity);
        }
        return new Rows(sessions, Arrays.copyOfRange(numbers, starts[parts.size()], numbers.length), capacity);
    }

    private final class Rows implements Session {
        private final Session[] sessions;
        private final double[][] columns;
        private final double[] values;
        private final double[] scores;

        Rows(Session[] sessions, double[][] columns, int capacity) {
            this.columns = columns;
            values = new double[sessions.length + columns.length];
            this.sessions = sessions;
            scores = new double[capacity];
        }

        /** Scores the rows. If any of the models cannot score a row, the row's combined score is NaN. Where a column's value is missing, the formula gets null. */
        @Override
        public void evaluate(int rows) {
            for (Session session : sessions) {
                session.evaluate(rows);
            }
            for (int row = 0; row < rows; row++) {
                boolean scored = true;
                for (int part = 0; part < sessions.length; part++) {
                    values[part] = sessions[part].score(row) + 0.0;
                    scored &= Double.isFinite(values[part]);
                }
                for (int column = 0; column < columns.length; column++) {
                    values[sessions.length + column] = columns[column][row];
                }
                scores[row] = scored ? formula.applyAsDouble(values) : Double.NaN;
            }
        }

        @Override
        public int invalidInput(int row) {
            for (int part = 0; part < sessions.length; part++) {
                if (sessions[part].invalidInput(row) != ALL_VALID) {
                    return starts[part] + sessions[part].invalidInput(row);
                }
            }
            return ALL_VALID;
        }

        @Override
        public double score(int row) {
            return scores[row];
        }

        /** Returns the combined score, which is the only result that a formula has. */
        @Override
        public Object kept(int index, int row) {
            return scores[row] + 0.0;
        }
    }
}
