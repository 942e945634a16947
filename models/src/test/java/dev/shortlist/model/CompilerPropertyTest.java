package dev.shortlist.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.ShortlistException;
import dev.shortlist.model.load.PmmlModel;
import dev.shortlist.text.TextFormat;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dmg.pmml.ResultFeature;
import org.jpmml.evaluator.EvaluationException;
import org.jpmml.evaluator.Evaluator;
import org.jpmml.evaluator.EvaluatorUtil;
import org.jpmml.evaluator.HasProbability;
import org.jpmml.evaluator.InputField;
import org.jpmml.evaluator.LoadingModelEvaluatorBuilder;
import org.junit.jupiter.api.Test;

/** The oracle is JPMML as anyone would call it, with none of Shortlist's loading or conversion in between. */
class CompilerPropertyTest {
    private static final int MODELS = Integer.getInteger("shortlist.models", Trials.of(100, 300));
    private static final int ROWS = 300;

    @Test
    void theCompilerAgreesWithJpmmlOnScoresAndRejects() throws Exception {
        List<String> notCompiled = new ArrayList<>();
        long scored = 0;
        for (long seed = 0; seed < MODELS; seed++) {
            RandomModels generator = new RandomModels(seed);
            byte[] pmml = generator.file();
            PmmlModel model;
            try {
                model = PmmlModel.load(pmml);
            } catch (ShortlistException e) {
                notCompiled.add(seed + ": " + e.getMessage());
                continue;
            }
            boolean classes = !model.results().classes().isEmpty();
            Scorer scorer = model.scorer(new Scorer.Request(
                    model.results().resolve(classes ? new RankBy("green", null, false) : RankBy.DEFAULT),
                    List.of(model.results().require("y"))));

            if (scorer.isCompiled()) {
                scored += compare(
                        seed,
                        generator,
                        scorer,
                        new LoadingModelEvaluatorBuilder()
                                .load(new ByteArrayInputStream(pmml))
                                .setExtraResultFeatures(
                                        classes
                                                ? EnumSet.of(ResultFeature.PROBABILITY)
                                                : EnumSet.noneOf(ResultFeature.class))
                                .build());
            } else {
                notCompiled.add(seed + ": " + scorer.reason());
            }
        }
        assertThat(notCompiled)
                .noneMatch(reason -> reason.contains("on a probe row"))
                .hasSizeLessThan(MODELS / 6);
        assertThat(scored).isBetween((long) MODELS * ROWS / 3, 9L * MODELS * ROWS / 10);
    }

    private static int compare(long seed, RandomModels generator, Scorer scorer, Evaluator jpmml) {
        Batch batch = scorer.newBatch(TextFormat.TYPED, ROWS);
        Batch single = scorer.newBatch(TextFormat.TYPED, 1);
        List<Map<String, Object>> rows = new ArrayList<>();
        for (int row = 0; row < ROWS; row++) {
            Map<String, Object> cells = new HashMap<>();
            for (Input input : scorer.inputs()) {
                cells.put(input.name(), generator.cell(input.name(), row % 3 == 0 ? 0.25 : 0));
            }
            rows.add(cells);
            set(scorer, batch, row, cells);
        }
        batch.score(ROWS);
        int scored = 0;
        for (int row = 0; row < ROWS; row++) {
            single.clear();
            set(scorer, single, 0, rows.get(row));
            single.score(1);
            List<Object> expected = expected(jpmml, rows.get(row));
            assertThat(List.of(answer(batch, row), answer(single, 0)))
                    .as("seed %d, %s", seed, rows.get(row))
                    .containsOnly(expected);
            scored += expected.isEmpty() ? 0 : 1;
        }
        return scored;
    }

    private static void set(Scorer scorer, Batch batch, int row, Map<String, Object> cells) {
        for (int i = 0; i < scorer.inputs().size(); i++) {
            Object cell = cells.get(scorer.inputs().get(i).name());
            if (cell instanceof String text) {
                batch.column(i).setText(row, text);
            } else {
                batch.column(i).setDouble(row, cell == null ? Double.NaN : (Double) cell);
            }
        }
    }

    private static List<Object> answer(Batch batch, int row) {
        return batch.rejectOf(row) != null ? List.of() : List.of(batch.scoreOf(row), batch.keptOf(0, row));
    }

    /** The score and the prediction; nothing for a reject. */
    private static List<Object> expected(Evaluator jpmml, Map<String, Object> cells) {
        try {
            Map<String, Object> arguments = new HashMap<>();
            for (InputField field : jpmml.getInputFields()) {
                arguments.put(field.getName(), field.prepare(cells.get(field.getName())));
            }
            Object target = jpmml.evaluate(arguments).get("y");
            if (target == null) {
                return List.of();
            }
            Object prediction = EvaluatorUtil.decode(target);
            double score = (prediction instanceof Number number
                            ? number.doubleValue()
                            : ((HasProbability) target).getProbability("green"))
                    + 0.0;
            return Double.isFinite(score)
                    ? List.of(score, prediction instanceof Number ? score : prediction)
                    : List.of();
        } catch (EvaluationException | ArithmeticException e) {
            return List.of();
        }
    }
}
