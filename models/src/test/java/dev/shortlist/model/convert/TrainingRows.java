package dev.shortlist.model.convert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.shortlist.model.Batch;
import dev.shortlist.model.Result;
import dev.shortlist.model.Scorer;
import dev.shortlist.model.load.PmmlModel;
import dev.shortlist.text.TextFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Synthetic rows to train on and to score, and the comparison of a converted model with its library. */
final class TrainingRows {
    static final List<String> NAMES = List.of("balance", "size", "region", "visits", "account");
    static final int ROWS = 1200;
    static final int REGIONS = 40;

    private TrainingRows() {}

    /** Training sees no missing balance, region or account, and none of the regions from 40 up. */
    static double[] training() {
        return rows(new Random(1), 1, REGIONS, 0);
    }

    /** Rows with values far outside the training range, unknown regions, and missing values everywhere. */
    static double[] unseen() {
        return rows(new Random(2), 3, REGIONS + 30, 0.15);
    }

    private static double[] rows(Random random, double spread, int regions, double missing) {
        return IntStream.range(0, ROWS)
                .mapToObj(row -> DoubleStream.of(
                        (float) (spread * random.nextGaussian() * 3 - 1),
                        random.nextInt(5) == 0 ? Double.NaN : (float) (spread * random.nextGaussian()),
                        random.nextInt(regions),
                        random.nextInt(5) - 2,
                        (float) (random.nextDouble() * 1e11 * spread)))
                .flatMapToDouble(row -> row)
                .map(value -> random.nextDouble() < missing ? Double.NaN : value)
                .toArray();
    }

    /** Returns a label from 0 to {@code classes - 1} that depends on every feature. */
    static float[] labels(int classes) {
        double[] rows = training();
        float[] labels = new float[ROWS];
        for (int row = 0, at = 0; row < ROWS; row++, at += NAMES.size()) {
            double sum = (rows[at] > -2.5 ? 1 : -1)
                    + (Double.isNaN(rows[at + 1]) ? 2 : rows[at + 1] / 3)
                    + rows[at + 2] % 3
                    - 1
                    + (rows[at + 3] == 0 ? 1 : 0)
                    - rows[at + 4] / 5e10;
            labels[row] = (float) Math.floor(classes / (1 + Math.exp(-sum)));
        }
        return labels;
    }

    /** @param expected the library's predictions for {@link #unseen}: one for each row, or one for each row and class */
    static void assertScores(PmmlModel model, double[] expected, double tolerance) {
        int perRow = expected.length / ROWS;
        double[] rows = unseen();
        assertThat(DoubleStream.of(expected).distinct().count()).isGreaterThan(1);
        for (int label = 0; label < perRow; label++) {
            Result result = perRow == 1
                    ? model.results().obvious().orElseThrow()
                    : model.results().probabilities().get(label);
            Scorer scorer = model.scorer(new Scorer.Request(result, List.of()));
            assertThat(scorer.engineName()).as(scorer.reason()).isEqualTo("compiled");
            Batch batch = scorer.newBatch(TextFormat.TYPED, ROWS);
            for (int input = 0; input < model.inputs().size(); input++) {
                String name = model.inputs().get(input).name();
                int feature = NAMES.contains(name) ? NAMES.indexOf(name) : Integer.parseInt(name.replaceAll("\\D", ""));
                for (int row = 0; row < ROWS; row++) {
                    batch.column(input).setDouble(row, rows[row * NAMES.size() + feature]);
                }
            }
            batch.score(ROWS);
            for (int row = 0; row < ROWS; row++) {
                double wanted = expected[row * perRow + label];
                assertThat(batch.rejectOf(row)).isNull();
                assertThat(batch.scoreOf(row))
                        .as("row %d", row)
                        .isCloseTo(wanted, within(tolerance * Math.max(1, Math.abs(wanted))));
            }
            IntStream.range(0, 50).forEach(batch::verify);
        }
    }

    /** Scores one row of texts, given in the order of the model's inputs. */
    static double score(PmmlModel model, String... cells) {
        Batch batch = model.scorer(new Scorer.Request(model.results().obvious().orElseThrow(), List.of()))
                .newBatch(TextFormat.CSV, 1);
        IntStream.range(0, cells.length).forEach(input -> batch.column(input).setText(0, cells[input]));
        batch.score(1);
        assertThat(batch.rejectOf(0)).isNull();
        batch.verify(0);
        return batch.scoreOf(0);
    }
}
