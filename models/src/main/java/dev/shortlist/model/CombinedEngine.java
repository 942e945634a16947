package dev.shortlist.model;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Scores a batch with several models, and combines their scores with a formula. The inputs are those of each model, concatenated in order. */
final class CombinedEngine implements Engine {
    private final List<Engine> parts;
    private final ToDoubleFunction<double[]> formula;

    /** The position of each model's first input. The last element is the total number of inputs. */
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
        return new Rows(sessions, capacity);
    }

    private final class Rows implements Session {
        private final Session[] sessions;
        private final double[] ofParts = new double[parts.size()];
        private final double[] scores;

        Rows(Session[] sessions, int capacity) {
            this.sessions = sessions;
            scores = new double[capacity];
        }

        /** Scores the rows. If any of the models cannot score a row, the row's combined score is NaN. */
        @Override
        public void evaluate(int rows) {
            for (Session session : sessions) {
                session.evaluate(rows);
            }
            for (int row = 0; row < rows; row++) {
                boolean scored = true;
                for (int part = 0; part < sessions.length; part++) {
                    ofParts[part] = sessions[part].score(row) + 0.0;
                    scored &= Double.isFinite(ofParts[part]);
                }
                scores[row] = scored ? formula.applyAsDouble(ofParts) : Double.NaN;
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
